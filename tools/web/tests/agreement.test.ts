// The page and the command give the same answers.
import type { Page } from "@playwright/test";
import type { Form } from "../page/types.ts";
import { expect, test } from "./harness.ts";

const questionsForEachEngine = 60;

// Written here, so that the command's line owes nothing to the page.
const engines = [
  { engine: "", context: "--context", users: "--sequences", caches: { fp8: "--kv fp8", q4_0: "--kv q4_0" } },
  { engine: "llama.cpp", context: "-c", users: "-np", caches: { q8_0: "-ctk q8_0 -ctv q8_0" } },
  { engine: "vllm", context: "--max-model-len", users: "--max-num-seqs", caches: { fp8: "--kv-cache-dtype fp8" } },
  {
    engine: "sglang",
    context: "--context-length",
    users: "--max-running-requests",
    caches: { fp8_e4m3: "--kv-cache-dtype fp8_e4m3" },
  },
  { engine: "transformers", context: "--context", users: "--sequences", caches: { float32: "--dtype float32" } },
];

type Shown = { headline: string; weights: string; cache: string; remedies: string[] };

// Park and Miller's generator.
function picker(seed: number): <Item>(items: Item[]) => Item {
  let state = seed;
  return <Item>(items: Item[]): Item => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length] as Item;
  };
}

async function listed(page: Page, label: string): Promise<string[]> {
  await page.getByLabel(label, { exact: true }).click();
  const options = page.getByRole("listbox").getByRole("option");
  const names = await options.evaluateAll((all) => all.map((option) => option.firstChild?.textContent ?? ""));
  await page.keyboard.press("Escape");
  return names;
}

// Goes to each question's address in turn, and reads the page.
function showAll(page: Page, forms: Partial<Form>[]): Promise<Shown[]> {
  return page.evaluate(async (all) => {
    const text = (selector: string): string => document.querySelector(selector)?.textContent ?? "";
    const bytes = (label: string): string => {
      const row = [...document.querySelectorAll("tr")].find((tr) => tr.querySelector("span")?.textContent === label);
      return row?.querySelector<HTMLElement>(".binary")?.title.replace(/\D/g, "") ?? "0";
    };
    const summary = document.querySelector("#summary") as HTMLElement;
    const shown: Shown[] = [];
    for (const form of all) {
      await new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => {
          if (summary.ariaBusy !== "false") return;
          observer.disconnect();
          resolve();
        });
        observer.observe(summary, { attributeFilter: ["aria-busy"] });
        location.hash = String(new URLSearchParams(form));
      });
      shown.push({
        headline: `${text("#verdict-title")}|${text("#verdict-detail")}`,
        weights: bytes("Weights"),
        cache: bytes("KV cache"),
        remedies: [...document.querySelectorAll("#remedies button")].map((button) => button.textContent),
      });
    }
    return shown;
  }, forms);
}

for (const [index, { engine, context, users, caches }] of engines.entries()) {
  test(`${questionsForEachEngine} seeded questions on "${engine}"`, async ({ calculator, page }) => {
    await calculator.open({ engine, model: "qwen3-8b" });
    const pick = picker(20_000 + index);
    const models = await listed(page, "Model");
    const gpus = await listed(page, "Hardware");
    const formats = await page.locator("#weights option:not([value=''])").allTextContents();
    const questions = Array.from({ length: questionsForEachEngine }, () => {
      const [cache = "", cacheFlags = ""] = pick([[], ...Object.entries(caches)]);
      const gpu = pick(gpus);
      const form = {
        engine,
        model: pick(models),
        gpu,
        count: gpu.startsWith("mac") ? "1" : pick(["1", "1", "2", "4", "8"]),
        context: pick(["1000", "4096", "8192", "30001", "131072"]),
        users: pick(["1", "2", "7", "64"]),
        weights: pick(["", pick(formats)]),
        cache,
        ram: gpu.startsWith("mac") ? "" : pick(["", "16GB"]),
      };
      const line = [
        `kvsize ${engine} ${engine === "llama.cpp" ? "-m" : ""} ${form.model} ${context} ${form.context}`,
        `${users} ${form.users} ${cacheFlags} ${form.weights && `--weights ${form.weights}`}`,
        `--gpu ${form.count === "1" ? "" : `${form.count}x`}${gpu} ${form.ram && `--ram ${form.ram}`}`,
      ].join(" ");
      return { form, line };
    });

    const forms = questions.map(({ form }) => form);
    const pages = await showAll(page, forms);
    const statuses = questions.map(({ line }, n) => {
      const { status, stdout } = calculator.shell(`${line} --json`);
      const said = calculator.says(line);
      if (status === 2) {
        expect(pages[n]?.headline, line).toBe(`No answer yet|${said}`);
        return status;
      }
      const { weights, cache, capacity } = JSON.parse(stdout);
      expect(pages[n], line).toEqual({
        headline: said.replace(/[.:] |\.$/, "|"),
        weights: String(weights.bytes ?? 0),
        cache: String(cache.kv_bytes),
        remedies: capacity.remedies.map((remedy: string) => remedy.replace(": ", " ")),
      });
      return status;
    });
    expect(statuses).toEqual(expect.arrayContaining([0, 1]));
    expect(statuses.filter((status) => status !== 2).length).toBeGreaterThan(questionsForEachEngine / 2);
  });
}

test("every engine that is offered takes every field, and draws a curve", async ({ calculator, page }) => {
  await calculator.open({ model: "qwen3-8b", gpu: "h100", context: "8192", users: "2" });
  for (const radio of await page.getByRole("radio").all()) {
    await radio.check();
    await calculator.field("Cache type").selectOption({ index: 1 });
    const said = calculator.says(await calculator.copy("kvsize command"));
    expect(said).toMatch(/^Fits on 1 x h100/);
    await expect(page.locator("#verdict-detail")).toHaveText(said.replace("Fits on 1 x h100.", ""));
    await expect(page.locator("polyline")).toHaveCount(1);
  }
});
