// Each way of choosing a model.
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness.ts";
import { cacheAt32k, checkpoint, config, gguf, save, textFile, weightBytes } from "./models.ts";

const storedWeights = `${weightBytes.toLocaleString("en-US")} bytes`;

// As the desktop does it, so that a folder arrives as one.
async function drop(page: Page, files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

test("it opens on an answer, and the catalogue can be searched", async ({ calculator, page, hub }) => {
  await calculator.open();
  await expect(calculator.verdict).toHaveText("Fits on 1 x rtx-4090");
  await expect(calculator.figure("KV cache")).toHaveText("4.00 GiB"); // 128 KiB a token

  await calculator.field("Model").fill("");
  await calculator.field("Model").pressSequentially("qwen 2.5 72");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(1);
  await page.getByRole("option", { name: "qwen2.5-72b" }).click();
  await expect(calculator.verdict).toHaveText("Does not fit on 1 x rtx-4090");
  await expect(calculator.figure("KV cache")).toHaveText("10.00 GiB"); // 320 KiB a token
  expect(hub.requests).toEqual([]);
});

test("a shape can be typed", async ({ calculator, page }) => {
  await calculator.open();
  await page.getByRole("button", { name: "Type its shape" }).click();
  await calculator.field("Layers").fill("40");
  await calculator.field("KV heads").fill("4");
  await calculator.field("Head size").fill("64");
  await expect(calculator.figure("KV cache")).toHaveText("1.25 GiB"); // 2 x 2 x 40 x 4 x 64 x 32,768
  await calculator.field("KV heads").fill("");
  await expect(calculator.field("KV heads")).toHaveAccessibleDescription("the plain formula needs --kv-heads");
  await page.getByRole("button", { name: "Choose by name" }).click();
  await expect(calculator.figure("KV cache")).toHaveText("4.00 GiB");
});

test("dropped files are read in place, and nothing is sent", async ({ calculator, page, hub }) => {
  await calculator.open();
  const loaded = calculator.site.requests.length;
  const folder = join(calculator.folder, "my model");
  const shards = save(folder, checkpoint(5));
  const single = save(calculator.folder, [gguf("large.gguf")]);
  for (const [files, model] of [
    [single, "./large.gguf"],
    [shards, "."],
    [[folder], "./my model"],
  ] as const) {
    await drop(page, [...files]);
    await expect(calculator.field("Model")).toHaveValue(model);
    await calculator.settled();
    await expect(calculator.figure("Weights")).toHaveAttribute("title", storedWeights);
    await expect(calculator.figure("KV cache")).toHaveText(cacheAt32k);
  }
  expect(calculator.site.requests.slice(loaded).filter((request) => !request.endsWith("icon.svg"))).toEqual([]);
  expect(hub.requests).toEqual([]);

  await page.reload();
  await expect(page.locator("#verdict-detail")).toHaveText("A link does not carry files. Drop them here again.");
});

test("a second config.json replaces the first, and a bad one gets the command's message", async ({
  calculator,
  page,
}) => {
  await calculator.open();
  const choose = async (content: object | string): Promise<void> => {
    const dialog = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open or drop files" }).click();
    await (await dialog).setFiles(save(calculator.folder, [textFile("config.json", content)]));
  };
  await choose(config);
  await expect(calculator.figure("KV cache")).toHaveText(cacheAt32k);
  await choose({ ...config, num_key_value_heads: 4 });
  await expect(calculator.figure("KV cache")).toHaveText("5.00 GiB");
  await choose('{"model_type": "llama", ');
  await expect(calculator.field("Model")).toHaveAccessibleDescription(calculator.says("kvsize ./config.json"));
});

test("a hub id costs only headers, once", async ({ calculator, hub }) => {
  hub.repositories.set("maker/sharded", checkpoint(12));
  hub.repositories.set("maker/two-GGUF", [gguf("two-F16.gguf"), gguf("two-BF16.gguf")]);
  await calculator.open();
  for (const id of ["maker/sharded", "maker/two-GGUF:F16"]) {
    await calculator.enter("Model", id);
    await calculator.settled();
    await expect(calculator.figure("Weights")).toHaveAttribute("title", storedWeights);
    await expect(calculator.figure("KV cache")).toHaveText(cacheAt32k);
  }
  expect(hub.sent).toBeLessThan(5e6);

  const asked = hub.requests.length;
  await calculator.field("Context, in tokens").fill("16k");
  await expect(calculator.figure("KV cache")).toHaveText("5.00 GiB");
  expect(hub.requests).toHaveLength(asked);

  await calculator.enter("Model", "maker/two-GGUF");
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/several GGUF models.*BF16/);
});

test("the hub's refusals are explained, and Enter tries again", async ({ calculator, hub }) => {
  await calculator.open();
  await calculator.enter("Model", "maker/closed");
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/maker\/closed: not found/);
  hub.repositories.set("maker/closed", "gated");
  await calculator.field("Model").press("Enter");
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/is gated/);
  hub.repositories.set("maker/closed", [textFile("config.json", config)]);
  await calculator.field("Model").press("Enter");
  await expect(calculator.figure("KV cache")).toHaveText(cacheAt32k);

  hub.close();
  await calculator.enter("Model", "maker/other");
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/cannot reach/);
});

test("a link cannot make the page read from anywhere but the hub", async ({ calculator }) => {
  await calculator.open({ model: `${calculator.site.origin}/elsewhere/config.json` });
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/reads only from the hub/);
  expect(calculator.site.requests.join()).not.toContain("elsewhere");
});

test("text from a file, the hub or the address stays text", async ({ calculator, page, hub }) => {
  const markup = "<img src=x id=added>";
  const expectText = async (within: string): Promise<void> => {
    await expect(page.locator(within)).toContainText(markup);
    await expect(page.locator("#added")).toHaveCount(0);
  };
  await calculator.open({ model: "qwen3-8b", gpu: markup });
  await expectText("#gpu-problem");
  await calculator.open({ model: "qwen3-8b", engine: markup });
  await expectText("#verdict-detail");

  hub.repositories.set("maker/odd", [gguf(`${markup}-Q8_0.gguf`)]);
  await calculator.open({ model: "maker/odd:Q8_0" });
  await expectText("#notes");

  await drop(page, save(calculator.folder, [textFile(`${markup} it's $(exit).json`, config)]));
  await expectText("#subject");
  expect(calculator.shell(await calculator.copy("kvsize command")).stdout).toContain("it's $(exit)");
});
