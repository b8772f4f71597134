// A phone, a keyboard, a screen reader, and a slow line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./harness.ts";
import { siteFolder } from "./servers.ts";

for (const [width, colorScheme] of [
  [320, "dark"],
  [1280, "light"],
] as const) {
  test(`axe finds no fault at ${width} pixels, in ${colorScheme}, and nothing overflows`, async ({
    calculator,
    page,
  }) => {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme });
    await calculator.open({ model: "llama-3.1-70b", gpu: "rtx-4090", count: "2", compare: "qwen3-32b" });
    for (const fold of await page.locator("summary").all()) await fold.click();
    await calculator.field("Model").click();
    await expect(page.getByRole("listbox")).toBeVisible();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}

test("on a phone the verdict comes first, and stays in sight", async ({ calculator, page }) => {
  await page.setViewportSize({ width: 390, height: 600 });
  await calculator.open();
  await expect(calculator.verdict).toBeInViewport();
  await page.locator("#growth").scrollIntoViewIfNeeded();
  await calculator.field("Users").fill("9");
  await expect(page.locator("#strip")).toBeInViewport();
  await expect(page.locator("#strip")).toHaveText(/^Does not fit/);
});

test("the keyboard alone can ask and apply a remedy, and the verdict is announced", async ({ calculator, page }) => {
  const { keyboard } = page;
  const tabTo = async (selector: string): Promise<void> => {
    for (let stop = 0; stop < 20 && (await page.locator(`${selector}:focus`).count()) === 0; stop++) {
      await keyboard.press("Tab");
    }
  };
  await calculator.open();
  await tabTo("#model");
  await keyboard.type("llama-3.1");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(calculator.field("Model")).toHaveValue("llama-3.1-70b");
  await tabTo("#slider");
  await keyboard.press("ArrowLeft");
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuetext", "28672 tokens");
  await expect(page.getByRole("status").first()).toContainText("Does not fit");
  await tabTo("#remedies button");
  await keyboard.press("Enter");
  await expect(page.getByRole("status").first()).toContainText(/fits on/i);
  await expect(page.locator("#summary")).toBeFocused();
});

test("the whole site is under 600 KB with Brotli", () => {
  const files = readdirSync(siteFolder).map((name) => readFileSync(join(siteFolder, name)));
  const total = (compress: (file: Buffer) => Buffer): number =>
    files.reduce((sum, file) => sum + compress(file).length, 0);
  const withBrotli = total(brotliCompressSync);
  console.log(`The site is ${withBrotli} bytes with Brotli, and ${total(gzipSync)} with gzip.`);
  expect(withBrotli).toBeLessThan(600_000);
});
