// Files that are dropped anywhere on the page, or chosen in its dialog.
import { byId } from "./dom.ts";
import type { DroppedFile } from "./types.ts";

const folderLevels = 2; // a model's folder, and the sub-folders in which it keeps quantizations

async function filesIn(entry: FileSystemEntry, levels: number): Promise<DroppedFile[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const found: DroppedFile[] = [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  while (levels > 0) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) break;
    for (const inner of batch) found.push(...(await filesIn(inner, levels - 1)));
  }
  return found;
}

async function droppedFiles(transfer: DataTransfer): Promise<DroppedFile[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesIn(entry, folderLevels);
    const data = item.getAsFile();
    return data ? [{ name: data.name, data }] : [];
  });
  return (await Promise.all(lists)).flat();
}

// The path that the command would be given, in the folder that the files came from.
export function pathOf(files: DroppedFile[]): string {
  const tops = new Set(files.map(({ name }) => name.split("/")[0]));
  return tops.size === 1 ? `./${[...tops][0]}` : ".";
}

export function acceptFiles(use: (files: DroppedFile[]) => void, fail: (message: string) => void): void {
  const target = byId("drop-target");
  const dialog = byId<HTMLInputElement>("files");
  byId("choose-files").addEventListener("click", () => dialog.click());
  dialog.addEventListener("change", () => {
    if (dialog.files?.length) use([...dialog.files].map((data) => ({ name: data.name, data })));
    dialog.value = "";
  });
  for (const type of ["dragenter", "dragover"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      target.hidden = false;
    });
  }
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) target.hidden = true;
  });
  addEventListener("drop", (event) => {
    target.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(
      (files) => (files.length > 0 ? use(files) : fail("the folder is empty")),
      () => fail("the browser cannot read that folder; drop its files"),
    );
  });
}
