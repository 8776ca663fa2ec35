/** A model on Hugging Face, pinned to the bytes that were measured. */
export interface Published {
  name: string;
  revision: string;
  files: { path: string; size: number; sha256: string }[];
}

export const EMBEDDER: Published = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: [
    {
      path: "tokenizer.json",
      size: 711661,
      sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    {
      path: "onnx/model_quantized.onnx",
      size: 22972370,
      sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
  ],
};
