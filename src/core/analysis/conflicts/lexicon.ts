import { termOf } from "../words/words";

const termsIn = (text: string) => text.trim().split(/\s+/).map(termOf);

/** Words that carry a rule's force or grammar, and not its subject. */
export const FILLER = new Set(
  termsIn(`always anymore already allowed acceptable actually bit each either else ever every everywhere fine get give go going got happen
  keep kept like longer make may need now ok okay one per permitted prefer put really required rather shall still take thing
  use via way whatever whenever within yet run set new sure ensure just e.g i.e instead first last later immer bitte muss mussen soll sollen mehr nur`),
);

/** Words that turn a clause into its opposite. */
export const NEGATORS =
  /^(not|never|no|cannot|neither|nobody|nothing|none|avoid|stop|forbidden|banned|prohibited|disallowed|dropped|abandoned|rejected|nicht|nie|niemals|kein\w*|pas|jamais|nunca|❌|🚫|⛔|✗|✘)$/u;
export const UNSPACED_NEGATORS = /ない|ません|禁止|不要|不能|不得|不可|不用|不再|않|금지|마세요/;

/** Two sentences that differ only in these say the same. */
export const GRAMMAR = new Set(
  `, : ✅ ✓ ✔ ⚠ a an the each every this that these those which who it its they them their we our us you your
  be is are was were been being do does did has have had shall must should will would need needs ought
  proper properly appropriate always please just also still now ever anymore then and of to in on at by with via through for as when whenever if`.split(
    /\s+/,
  ),
);

/** Words that say how much, how often or in which order. */
export const LIMITING = new Set(
  `all any some several many few multiple single both either or only one once exactly up least most more less fewer than
  first last before after within until above below under except`.split(/\s+/),
);

/** Each line is a job for which a project picks one tool or convention. Names that are everyday words are left out. */
const ALTERNATIVES = `
  npm yarn pnpm bun
  pip poetry uv pipenv conda pdm
  maven gradle bazel sbt
  webpack vite esbuild rollup parcel turbopack rspack
  turborepo nx lerna
  jest vitest mocha jasmine ava
  pytest unittest
  playwright cypress selenium puppeteer webdriverio
  eslint biome oxlint tslint
  prettier biome dprint
  react vue angular svelte solidjs preact
  nextjs remix nuxt gatsby astro sveltekit
  redux zustand mobx jotai recoil pinia vuex valtio
  tailwind sass scss styledcomponents emotion
  express fastify koa nestjs hapi hono
  django flask fastapi
  prisma drizzle typeorm sequelize kysely knex mikroorm
  hibernate jooq mybatis
  postgres mysql mariadb sqlite mongodb dynamodb cockroachdb cassandra oracle
  redis valkey memcached
  kafka rabbitmq sqs nats bullmq pulsar celery sidekiq pubsub kinesis
  elasticsearch opensearch meilisearch algolia typesense solr
  graphql grpc trpc soap
  json xml protobuf avro msgpack
  yaml toml
  aws gcp azure
  terraform pulumi cloudformation cdk opentofu
  kubernetes ecs nomad
  jenkins circleci buildkite travis
  datadog prometheus newrelic honeycomb
  sentry rollbar bugsnag
  pino winston bunyan
  zod yup joi valibot ajv
  momentjs dayjs luxon datefns
  axios ky superagent
  bcrypt scrypt argon2 argon2id pbkdf2
  md5 sha1 sha256 sha512 blake3
  hs256 rs256 es256 eddsa
  uuid uuidv4 uuidv7 ulid nanoid cuid
  stripe adyen braintree mollie
  sendgrid mailgun postmark ses
  auth0 okta keycloak cognito
  camelcase snakecase kebabcase pascalcase
  tabs spaces
  rebase squash
  commonjs esm
  javascript typescript
  websockets polling sse serversent
  cursor keyset offset
  cookies localstorage sessionstorage`
  .trim()
  .split("\n")
  .map((line) => new Set(termsIn(line)));

export function areAlternatives(a: string, b: string): boolean {
  return a !== b && ALTERNATIVES.some((rivals) => rivals.has(a) && rivals.has(b));
}

const KNOWN_CHOICES = new Set(ALTERNATIVES.flatMap((rivals) => [...rivals]));

export function isKnownChoice(term: string): boolean {
  return KNOWN_CHOICES.has(term);
}

export const NUMBER_WORDS = new Map<string, number>([
  ..."zero one two three four five six seven eight nine ten eleven twelve"
    .split(" ")
    .map((word, value) => [word, value] as const),
  ...Object.entries({ twice: 2, fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90 }),
]);

/** What a unit measures, and its size, so that 300 seconds is 5 minutes. */
export const UNITS: [spelling: RegExp, dimension: string, size: number][] = [
  [/^(ms|millis(econds?)?)$/, "time", 0.001],
  [/^(s|secs?|seconds?|sekunden?|秒)$/, "time", 1],
  [/^(mins?|minutes?|minuten|分钟?|분)$/, "time", 60],
  [/^(h|hrs?|hours?|stunden?|時間|小时)$/, "time", 3600],
  [/^(d|days?|tagen?|日間?|天)$/, "time", 86_400],
  [/^(weeks?|wochen?)$/, "time", 604_800],
  [/^(months?|monaten?)$/, "time", 2_592_000],
  [/^(years?|jahren?)$/, "time", 31_104_000],
  [/^(bytes?)$/, "size", 1],
  [/^ki?b$/, "size", 2 ** 10],
  [/^mi?b$/, "size", 2 ** 20],
  [/^gi?b$/, "size", 2 ** 30],
  [/^(%|percent|prozent)$/, "share", 1],
  [/^([$€£]|eur|euros?|usd|dollars?|gbp)$/, "amount", 1],
];
