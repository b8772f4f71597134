// `npm run screenshot` writes docs/web.png and, to look at, both widths in both schemes in build/web/screenshots.
import { join } from "node:path";
import { test } from "./harness.ts";
import { root } from "./servers.ts";

const question = { model: "llama-3.1-8b", gpu: "rtx-4090", context: "32768", users: "2", compare: "qwen3.5-9b" };

test.use({ deviceScaleFactor: 1.5 });

test("screenshots", async ({ calculator, page }) => {
  await page.setViewportSize({ width: 1180, height: 1016 });
  await calculator.open(question);
  await page.screenshot({ path: join(root, "docs/web.png") });
  for (const width of [1280, 390]) {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.setViewportSize({ width, height: width > 1000 ? 1900 : 2900 });
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(root, `build/web/screenshots/${width}-${colorScheme}.png`) });
    }
  }
});
