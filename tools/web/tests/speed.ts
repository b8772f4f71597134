// `npm run speed`: from the slider's event to the answer laid out, for every stop of the slider. It asserts no time.
import type { Form } from "../page/types.ts";
import { test } from "./harness.ts";

const questions: Partial<Form>[] = [
  { model: "llama-3.1-8b", gpu: "rtx-4090" },
  { model: "deepseek-v3.2", gpu: "h100", count: "8", users: "32", compare: "kimi-k2" },
  { engine: "vllm", model: "gpt-oss-120b", gpu: "h100", count: "2" },
  { engine: "llama.cpp", model: "qwen3-30b-a3b", weights: "Q4_K_M", gpu: "rtx-4080" },
  { engine: "llama.cpp", model: "qwen3-235b-a22b", weights: "Q4_K_M", gpu: "rtx-3090", count: "4", compare: "glm-4.5" },
];

for (const question of questions) {
  test(Object.values(question).join(" "), async ({ calculator, page }) => {
    await calculator.open(question);
    const times = await page.getByRole("slider").evaluate(async (slider: HTMLInputElement) => {
      const taken: number[] = [];
      for (let step = 0; step < 100; step++) {
        await new Promise((resolve) => setTimeout(resolve, 30));
        slider.value = String(step % (Number(slider.max) + 1));
        const start = performance.now();
        slider.dispatchEvent(new Event("input"));
        await new Promise((resolve) => {
          const summary = document.querySelector("#summary") as HTMLElement;
          new MutationObserver(resolve).observe(summary, { attributeFilter: ["aria-busy"] });
        });
        document.body.getBoundingClientRect();
        taken.push(performance.now() - start);
      }
      return taken.sort((a, b) => a - b);
    });
    console.log(`median ${times[50]?.toFixed(1)} ms, 95th percentile ${times[95]?.toFixed(1)} ms`);
  });
}
