import { unescape as percentDecoded } from 'node:querystring';
import { gunzipSync } from 'node:zlib';
import { LIMITS } from '../../model/limits.ts';
import type { IgnitionFile } from './document.ts';

export function dataUrl(content: string | Buffer): string {
  return `data:;base64,${Buffer.from(content).toString('base64')}`;
}

/** The compression is spelt out, or a parent config's `gzip` for the same path would apply. */
export function inlineFile(path: string, text: string, mode: number): IgnitionFile {
  return { path, mode, overwrite: true, contents: { source: dataUrl(text), compression: '' } };
}

/** Undefined for a file that Ignition fetches from elsewhere. */
export function inlineText({ contents }: IgnitionFile): string | undefined {
  const [, type, data] = /^data:([^,]*),(.*)$/s.exec(contents?.source ?? 'data:,') ?? [];
  if (data === undefined) return undefined;
  const bytes = Buffer.from(percentDecoded(data), type?.endsWith(';base64') ? 'base64' : 'utf8');
  return new TextDecoder().decode(
    contents?.compression === 'gzip' ? gunzipSync(bytes, { maxOutputLength: LIMITS.yamlBytes }) : bytes,
  );
}
