// Emscripten's module, which build.sh supplies under this name.
declare module "kvsize-wasm" {
  export type Module = {
    HEAPU8: Uint8Array;
    UTF8ToString(address: number): string;
    _kvsize_request(size: number): number;
    _kvsize_respond(requestSize: number): number;
    FS: {
      filesystems: { WORKERFS: object };
      mkdir(path: string): void;
      chdir(path: string): void;
      mount(type: object, options: object, path: string): void;
      unmount(path: string): void;
    };
  };
  export default function load(): Promise<Module>;
}
