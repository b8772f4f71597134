// The page in a browser, and the command to compare it with.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Form } from "../page/types.ts";
import { type Hub, root, type Server, serveHub, serveSite } from "./servers.ts";

export { expect };

const program = resolve(root, process.env.KVSIZE ?? "build/release/kvsize");

export class Calculator {
  readonly verdict: Locator;

  constructor(
    readonly page: Page,
    readonly site: Server,
    readonly folder: string,
  ) {
    this.verdict = page.locator("#verdict-title");
  }

  async open(form: Partial<Form> = {}): Promise<void> {
    await this.page.goto(`${this.site.origin}/kvsize/#${new URLSearchParams(form)}`);
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.locator("#summary")).toHaveAttribute("aria-busy", "false");
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }

  async paste(line: string): Promise<void> {
    if (!(await this.field("Launch line").isVisible())) await this.page.getByText("Paste a launch line").click();
    await this.field("Launch line").fill(line);
  }

  // The cell with its size in GiB, whose title has the bytes.
  figure(label: string): Locator {
    const heading = this.page.getByText(label, { exact: true });
    return this.page.getByRole("row").filter({ has: heading }).locator(".binary");
  }

  async copy(title: string): Promise<string> {
    await this.settled();
    const button = this.page.getByRole("button", { name: `Copy the ${title}` });
    await button.click();
    await expect(button).toHaveText("Copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  // A shell line in which `kvsize` is the command. It runs in an empty home, and asks no hub.
  shell(line: string): SpawnSyncReturns<string> {
    const env = { PATH: process.env.PATH, HOME: this.folder, HF_HUB_OFFLINE: "1", KVSIZE: program };
    return spawnSync("sh", ["-c", `kvsize() { "$KVSIZE" "$@"; }; ${line}`], {
      cwd: this.folder,
      env,
      encoding: "utf8",
    });
  }

  // The command's first paragraph, or its message.
  says(line: string): string {
    const { stdout, stderr } = this.shell(line);
    return (stdout.split("\n\n")[0] || stderr.replace("kvsize: ", "")).replace(/\s+/g, " ").trim();
  }
}

export const test = base.extend<{ hub: Hub; calculator: Calculator }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  hub: async ({}, use) => {
    const hub = await serveHub();
    await use(hub);
    hub.close();
  },
  calculator: async ({ page, hub }, use) => {
    const site = await serveSite(hub.origin);
    const folder = mkdtempSync(join(tmpdir(), "kvsize-web-"));
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("request", (request) => {
      if (![site.origin, hub.origin].includes(new URL(request.url()).origin)) faults.push(request.url());
    });
    await use(new Calculator(page, site, folder));
    site.close();
    rmSync(folder, { recursive: true });
    expect(faults, "errors, and requests to other places").toEqual([]);
  },
});
