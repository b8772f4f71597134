// Settings, launch lines, the answer's parts, the address and the copy buttons.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness.ts";
import { root } from "./servers.ts";

const tooMuch = { model: "llama-3.1-8b", gpu: "rtx-4090", context: "32768", users: "2" };

test("the answer follows every setting", async ({ calculator, page }) => {
  await calculator.open();
  const cache = calculator.figure("KV cache"); // 128 KiB a token in f16
  await calculator.field("Context, in tokens").fill("8k");
  await expect(cache).toHaveText("1.00 GiB");
  await calculator.field("Users").fill("6");
  await expect(cache).toHaveText("6.00 GiB");
  await calculator.field("Cache type").selectOption("fp8");
  await expect(cache).toHaveText("3.00 GiB");
  await calculator.field("Weights").selectOption("f32");
  await expect(calculator.figure("Weights")).toHaveAttribute("title", "32,121,044,992 bytes"); // 8,030,261,248 x 4
  await calculator.enter("Hardware", "3060");
  await expect(calculator.verdict).toHaveText("Does not fit on 1 x rtx-3060");
  await calculator.enter("Hardware", "h100");
  await calculator.field("How many").fill("2");
  await expect(calculator.verdict).toHaveText("Fits on 2 x h100");

  const slider = await page.getByRole("slider").boundingBox();
  if (!slider) throw new Error("the slider is not shown");
  await page.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x + slider.width, slider.y + slider.height / 2, { steps: 5 });
  await expect(cache).toHaveText("48.00 GiB"); // before the button is let go
  await page.mouse.up();
  await expect(calculator.field("Context, in tokens")).toHaveValue("131072");

  await page.getByRole("radio", { name: "llama.cpp" }).check();
  await expect(page.locator("#subject")).toContainText("over 6 slots");
  await page.getByRole("radio", { name: "Any" }).check();
  await expect(calculator.field("Cache type")).toHaveValue("fp8");
});

test("a launch line is pasted with its breaks and quotes, and its secrets go no further", async ({
  calculator,
  page,
}) => {
  await calculator.open({ model: "phi-4", gpu: "l40s", count: "2" });
  await calculator.paste(
    `$ HF_TOKEN=secret1 vllm serve "Qwen/Qwen3-8B" \\ \r\n  --max-model-len=65536 -tp 2 --api-key 'secret 2' \\
      --hf-overrides '{"max_position_embeddings":\n 65536}' --kv-cache-dtype fp8 2>&1 | tee log # the end`,
  );
  await expect(calculator.verdict).toHaveText("Fits on 2 x l40s");
  await expect(page.getByRole("radio", { name: "vLLM" })).toBeChecked();
  await expect(calculator.field("Model")).toHaveValue("Qwen/Qwen3-8B");
  await expect(calculator.field("Context, in tokens")).toHaveValue("65536");
  await expect(calculator.field("Cache type")).toHaveValue("fp8");
  await expect(calculator.field("Other flags")).toHaveValue(/--tensor-parallel-size 2 --hf-overrides '\{"max_pos/);
  expect(page.url()).toContain("engine=vllm");
  expect(page.url()).not.toContain("secret");

  await calculator.paste("llama-server.exe -m C:\\models\\mine.gguf ^\n -c 4096 -ctk q8_0 -ctv q8_0 -dev CUDA1");
  await expect(calculator.field("Model")).toHaveAccessibleDescription(/^C:\\models\\mine.gguf: not found/);
  await calculator.enter("Model", "llama-3.1-8b");
  await expect(calculator.figure("KV cache")).toHaveText("272.00 MiB"); // 512 MiB x 34 / 64

  await calculator.paste("vllm serve 'open");
  await expect(page.locator("#line-problem")).toHaveText("a ' is opened and never closed");
  await expect(calculator.field("Model")).toHaveValue("llama-3.1-8b");
});

test("the verdict comes with bars, a chart, figures and arithmetic", async ({ calculator, page }) => {
  await calculator.open({ model: "llama-3.1-8b", gpu: "rtx-4090,rtx-3060", context: "32768" });
  await expect(page.locator(".device > p > b")).toHaveText(["GPU 0", "GPU 1"]);
  await expect(page.getByRole("row", { name: "KV cache" })).toContainText(/exact\s*4.00 GiB\s*4.29 GB/);
  await expect(page.getByRole("row", { name: "Reserve" })).toContainText(/estimate\s*≈/);
  await expect(page.locator(".bar .reserve").first()).toHaveCSS("background-image", /gradient/);
  await expect(page.locator(".bar .cache").first()).toHaveCSS("background-image", "none");
  await page.getByText("The arithmetic", { exact: true }).click();
  await expect(page.getByText("x 32 layers = 4.00 GiB")).toBeVisible();

  await calculator.enter("Compare with", "gemma-3-4b");
  await expect(page.locator(".plot polyline")).toHaveCount(2);
  await expect(page.getByRole("img", { name: /llama-3.1-8b: from .* gemma-3-4b: from .* The limit is/ })).toBeVisible();
  await calculator.enter("Compare with", "./missing.json");
  await expect(calculator.field("Compare with")).toHaveAccessibleDescription(/not found/);
  await expect(page.locator(".plot polyline")).toHaveCount(1);
});

for (const form of [
  { model: "llama-3.1-8b", gpu: "rtx-4090" },
  { model: "llama-3.1-8b", gpu: "rtx-4090", engine: "vllm" },
  // The first card has the least room at 1,024 tokens, and the second has most of the cache.
  { model: "llama-3.1-8b", gpu: "6GB,20GB", engine: "llama.cpp", flags: "-ngl 99 -ts 1,4 -fit off" },
]) {
  test(`the curve meets the limit at the longest context, with ${Object.values(form)}`, async ({
    calculator,
    page,
  }) => {
    await calculator.open({ ...form, context: "1024" });
    const { capacity } = JSON.parse(calculator.shell(`${await calculator.copy("kvsize command")} --json`).stdout);
    const end = Number.parseInt((await page.locator(".across").last().textContent()) ?? "", 10) * 1024;
    const limit = await page.locator(".limit").evaluate(({ style }) => Number(style.getPropertyValue("--at")));
    const points = ((await page.locator("polyline").getAttribute("points")) ?? "").split(" ");
    const heights = points.map((point) => 1 - Number(point.split(",")[1]));
    const over = heights.findIndex((height) => height > limit);
    const [below = 0, above = 0] = heights.slice(over - 1);
    const crossing = (over - (above - limit) / (above - below)) / (points.length - 1);
    expect(crossing).toBeCloseTo(capacity.max_context / end, 2);
  });
}

test("each remedy applies with a click, and Back undoes it", async ({ calculator, page }) => {
  await calculator.open(tooMuch);
  const remedies = page.locator("#remedies button");
  const count = await remedies.count();
  expect(count).toBeGreaterThan(3);
  for (let index = 0; index < count; index++) {
    await remedies.nth(index).click();
    await expect(calculator.verdict).toHaveText(/^(Probably f|F)its/);
    await page.goBack();
    await expect(calculator.verdict).toHaveText(/^Does not fit/);
    await expect(calculator.field("Users")).toHaveValue("2");
  }
});

test("a link shares the answer", async ({ calculator, page, context }) => {
  await calculator.open({
    engine: "llama.cpp",
    model: "qwen3-30b-a3b",
    gpu: "16GB",
    weights: "Q4_K_M",
    flags: "-ub 256",
  });
  await calculator.enter("Compare with", "gpt-oss-20b");
  await calculator.field("Context, in tokens").fill("20000");
  await expect(page).toHaveURL(/context=20000/);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.locator("#summary")).toHaveText((await page.locator("#summary").textContent()) ?? "");
  await expect(other.locator("polyline")).toHaveCount(2);
  await expect(other.getByLabel("Other flags")).toHaveValue(/ 256$/);
});

test("bad input gets the command's message beside its field, and loses nothing", async ({ calculator, page }) => {
  await calculator.open({ ...tooMuch, ram: "64GB" });
  for (const [label, text, flags] of [
    ["Context, in tokens", "32q", "--context 32q"],
    ["Users", "-3", "--sequences -3"],
    ["Hardware", "rtx-4091", "--gpu rtx-4091"],
    ["Host RAM", "lots", "--ram lots"],
    ["Other flags", "--fast", "--fast"],
  ] as const) {
    const before = await calculator.field(label).inputValue();
    await calculator.field(label).fill(text);
    await calculator.field(label).blur();
    await expect(calculator.field(label)).toHaveAccessibleDescription(calculator.says(`kvsize phi-4 ${flags}`));
    await expect(calculator.field(label)).toHaveValue(text);
    await expect(calculator.verdict).toHaveText("No answer yet");
    await expect(page.locator("#figure-card")).toHaveAttribute("inert");
    await calculator.field(label).fill(before);
    await expect(calculator.figure("KV cache")).toHaveText("8.00 GiB");
    await expect(calculator.verdict).toHaveText(/^Does not fit/);
  }
});

test("the launch line is the engine's own, and fits", async ({ calculator }) => {
  await calculator.open({ engine: "vllm", model: "llama-3.1-70b", gpu: "h100", count: "4", context: "8192" });
  const served = await calculator.copy("launch line");
  expect(served).toBe("vllm serve meta-llama/Llama-3.1-70B-Instruct --max-model-len 8192 --tensor-parallel-size 4");
  expect(calculator.says(`kvsize ${served} --gpu 4xh100`)).toMatch(/^Fits/);

  await calculator.open({ engine: "llama.cpp", model: "qwen3-32b", weights: "Q4_K_M", gpu: "12GB", context: "8192" });
  await expect(calculator.verdict).toContainText("12 GB card");
  expect(await calculator.copy("launch line")).toMatch(/^llama-server -m \.\/qwen3-32b-Q4_K_M\.gguf -c 8192 -ngl \d+$/);
});

test("the static_assert compiles, and fails once its memory is taken away", async ({ calculator, page }) => {
  const compile = (source: string): { status: number | null; stderr: string } => {
    writeFileSync(join(calculator.folder, "check.cpp"), source);
    return calculator.shell(`c++ -std=c++17 -fsyntax-only -Wall -Werror -I'${root}/include' check.cpp`);
  };
  for (const form of [
    tooMuch,
    { layers: "12", heads: "2", dim: "64", gpu: "8GB", cache: "int8-head" },
    { engine: "llama.cpp", model: "qwen3-next-80b", weights: "Q4_K_M", cache: "q8_0", gpu: "rtx-4080" },
    { model: "gemma-3-27b", gpu: "h100", count: "2", users: "8" },
  ]) {
    await page.goto("about:blank");
    await calculator.open(form);
    expect(compile(await calculator.copy("static_assert"))).toMatchObject({ status: 0, stderr: "" });
  }
  const starved = (await calculator.copy("static_assert")).replace(/usable\{\d+U\}/, "usable{1000U}");
  expect(compile(starved).stderr).toMatch(/static.assert/);
});
