// Model files of our own making: a real header, and then nothing but length.
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export type ModelFile = { name: string; start: Buffer; size: number };
type Tensor = { name: string; gguf: string; shape: number[] };

const layers = 80;
const hidden = 4096;
const width = 16384;
const vocabulary = 32000;

// 2 bytes x K and V x 80 layers x 8 heads x 128 numbers x 32,768 tokens.
export const cacheAt32k = "10.00 GiB";

export const config = {
  model_type: "llama",
  hidden_size: hidden,
  intermediate_size: width,
  num_hidden_layers: layers,
  num_attention_heads: 32,
  num_key_value_heads: 8,
  vocab_size: vocabulary,
  max_position_embeddings: 131072,
  torch_dtype: "bfloat16",
};

function layer(n: number): Tensor[] {
  const parts: Tensor[] = [
    { name: "input_layernorm", gguf: "attn_norm", shape: [hidden] },
    { name: "self_attn.q_proj", gguf: "attn_q", shape: [hidden, hidden] },
    { name: "self_attn.k_proj", gguf: "attn_k", shape: [1024, hidden] },
    { name: "self_attn.v_proj", gguf: "attn_v", shape: [1024, hidden] },
    { name: "self_attn.o_proj", gguf: "attn_output", shape: [hidden, hidden] },
    { name: "post_attention_layernorm", gguf: "ffn_norm", shape: [hidden] },
    { name: "mlp.gate_proj", gguf: "ffn_gate", shape: [width, hidden] },
    { name: "mlp.up_proj", gguf: "ffn_up", shape: [width, hidden] },
    { name: "mlp.down_proj", gguf: "ffn_down", shape: [hidden, width] },
  ];
  return parts.map(({ name, gguf, shape }) => ({ name: `model.layers.${n}.${name}`, gguf: `blk.${n}.${gguf}`, shape }));
}

const tensors: Tensor[] = [
  { name: "model.embed_tokens", gguf: "token_embd", shape: [vocabulary, hidden] },
  ...Array.from({ length: layers }, (_, n) => layer(n)).flat(),
  { name: "model.norm", gguf: "output_norm", shape: [hidden] },
  { name: "lm_head", gguf: "output", shape: [vocabulary, hidden] },
];

const bytesOf = ({ shape }: Tensor): number => shape.reduce((product, length) => product * length, 2);
export const weightBytes = tensors.reduce((sum, tensor) => sum + bytesOf(tensor), 0); // 39 GB

const u32 = (n: number): Buffer => Buffer.from(new Uint32Array([n]).buffer);
const u64 = (n: number): Buffer => Buffer.from(new BigUint64Array([BigInt(n)]).buffer);
const counted = (text: string): Buffer => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);

export function textFile(name: string, content: object | string): ModelFile {
  const start = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  return { name, start, size: start.length };
}

export function checkpoint(shards: number): ModelFile[] {
  const files = Array.from({ length: shards }, (_, shard) => {
    const header: Record<string, object> = {};
    let end = 0;
    for (const tensor of tensors.filter((_, index) => index % shards === shard)) {
      header[`${tensor.name}.weight`] = {
        dtype: "BF16",
        shape: tensor.shape,
        data_offsets: [end, end + bytesOf(tensor)],
      };
      end += bytesOf(tensor);
    }
    const start = counted(JSON.stringify(header));
    const number = (n: number): string => String(n).padStart(5, "0");
    return { name: `model-${number(shard + 1)}-of-${number(shards)}.safetensors`, start, size: start.length + end };
  });
  return [textFile("config.json", config), ...files];
}

// Its vocabulary makes the header as long as a real one, so that it takes several reads.
export function gguf(name: string): ModelFile {
  const types = { u32: u32(4), string: u32(8), array: u32(9), f16: u32(1) };
  const counts = {
    block_count: layers,
    context_length: 131072,
    embedding_length: hidden,
    feed_forward_length: width,
    "attention.head_count": 32,
    "attention.head_count_kv": 8,
  };
  const tokens = Array.from({ length: vocabulary }, (_, n) => counted(`token number ${n}`));
  const keys = [
    [counted("general.architecture"), types.string, counted("llama")],
    ...Object.entries(counts).map(([key, value]) => [counted(`llama.${key}`), types.u32, u32(value)]),
    [counted("tokenizer.ggml.tokens"), types.array, types.string, u64(vocabulary), Buffer.concat(tokens)],
  ];
  const parts = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(keys.length), ...keys.flat()];
  let offset = 0;
  for (const tensor of tensors) {
    const { gguf, shape } = tensor;
    parts.push(counted(`${gguf}.weight`), u32(shape.length), ...shape.toReversed().map(u64), types.f16, u64(offset));
    offset += bytesOf(tensor);
  }
  const start = Buffer.concat(parts);
  return { name, start, size: Math.ceil(start.length / 32) * 32 + offset };
}

// Sparse files, which take no room. Returns their paths.
export function save(folder: string, files: ModelFile[]): string[] {
  mkdirSync(folder, { recursive: true });
  return files.map(({ name, start, size }) => {
    writeFileSync(join(folder, name), start);
    truncateSync(join(folder, name), size);
    return join(folder, name);
  });
}
