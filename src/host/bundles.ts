/** The folder of the built bundles. Tests that run from source name it. */
export const BUNDLES = process.env.HOLDFAST_BUNDLES ?? __dirname;
