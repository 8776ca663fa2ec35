import { describe, expect, test } from "vitest";
import { formatAnchor } from "../../../src/core/model/anchors/anchor";
import { anchoredTo, CART, checked, FILES, move, show, TOTAL } from "../support/cart";
import { Project } from "../support/project";

describe("settling", () => {
  test("--fix records what moved in one change, and leaves what changed", async () => {
    const project = Project.inGit(FILES);
    await project.add("Moved.", ...anchoredTo("src/shop/cart.ts:4-5", "src/util.ts"));
    await project.add("Changed.", "--anchor", "src/shop/cart.ts#tax");
    project.write({ "src/shop/cart.ts": `// a\n${CART.replace("* rate", "* rate / 100")}` });
    move(project, "src/util.ts", "src/version.ts");
    expect((await project.run("check", "--fix")).fixed).toBe(2);
    expect([await checked(project), project.changes().length]).toEqual([["changed src/shop/cart.ts#tax"], 3]);
  });

  test("two branches that each record a move leave one anchor", async () => {
    const project = Project.inGit(FILES);
    const { id } = await project.add("M.", "--anchor", "src/shop/cart.ts:9");
    const fixing = (edit) => () => project.write({ "src/shop/cart.ts": edit }).run("check", "--fix");
    await project.diverge(
      fixing(`// a\n${CART}`),
      fixing(CART.replace("  return Math", "  // b\n  // c\n  return Math")),
    );
    expect((await project.get(id)).anchors.map(show)).toEqual(["moved src/shop/cart.ts:12"]);
    await project.run("check", "--fix");
    expect((await project.run("list")).memories[0].anchors).toHaveLength(1);
  });

  test("verifying anchors to the code as it is, and takes a new place for what is missing", async () => {
    const project = new Project().write(FILES);
    const { id } = await project.add(
      "M.",
      "--confidence",
      "0.88",
      ...anchoredTo("src/shop/cart.ts#total", "src/shop/cart.ts#tax"),
    );
    project.write({ "src/shop/cart.ts": TOTAL.replace("round", "floor") });
    const [first] = (await project.run("verify", id)).memories;
    expect([first.confidence, first.anchors.map(show).sort()]).toEqual([
      0.93,
      ["fresh src/shop/cart.ts#total", "missing src/shop/cart.ts#tax"],
    ]);
    expect(first.lastVerified).toMatch(/Z$/);
    expect((await project.run("verify", id, "--anchor", "src/util.ts")).memories[0].confidence).toBe(0.95);
    expect(await checked(project)).toEqual([]);
  });

  test("superseding or deprecating settles a stale memory too", async () => {
    const project = new Project().write(FILES);
    const [a, b] = [
      await project.add("A.", "--anchor", "src/shop/cart.ts#total"),
      await project.add("B.", "--anchor", "src/shop/cart.ts:5"),
    ];
    project.write({ "src/shop/cart.ts": CART.replace("round", "floor") });
    expect(await checked(project)).toHaveLength(2);
    await project.run("supersede", a.id, "--with", "Floors.");
    await project.run("deprecate", b.id);
    expect(await checked(project)).toEqual([]);
  });

  test("a rename takes along what is rooted in it, and keeps a change in sight", async () => {
    const project = new Project().write({ ...FILES, "src/shopping.ts": "" });
    await project.add(
      "M.",
      ...anchoredTo("src/shop/cart.ts#total", "src/shop/**/*.ts", "!src/shop/log.ts", "src/shopping.ts", "*.ts"),
    );
    project.write({ "src/shop/cart.ts": CART.replace("round", "floor") });
    move(project, "src/shop", "store");
    (await project.session()).perform("recordRenames", { renames: [{ from: "src/shop", to: "store" }] });
    const anchors = (await project.run("list")).memories[0].anchors.map(formatAnchor);
    expect(anchors.sort()).toEqual([
      "!store/log.ts",
      "*.ts",
      "src/shopping.ts",
      "store/**/*.ts",
      "store/cart.ts#total",
    ]);
    expect(await checked(project)).toEqual(["changed store/cart.ts#total"]);
  });
});
