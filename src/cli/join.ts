import { resolve } from 'node:path';
import { parseJoinCommand } from '../config/join/parse.ts';
import { mangled } from '../config/join/words.ts';
import type { JoinCommand } from '../model/join-command.ts';
import { LIMITS, sizeText } from '../model/limits.ts';
import { readInputText } from './input.ts';

export async function readJoin(argument: string): Promise<JoinCommand> {
  const text = argument === '-' ? await readStandardInput() : argument;
  if (Buffer.byteLength(text) > LIMITS.joinCommandBytes)
    throw mangled(`the text is larger than the limit of ${sizeText(LIMITS.joinCommandBytes)}`);
  const command = parseJoinCommand(text, (path) => readInputText(path, LIMITS.yamlBytes));
  const { discoveryFile } = command;
  const { HTTPS_PROXY, https_proxy, NO_PROXY, no_proxy } = process.env;
  return {
    ...command,
    discoveryFile: discoveryFile && (discoveryFile.includes('://') ? discoveryFile : resolve(discoveryFile)),
    proxy: HTTPS_PROXY || https_proxy ? { noProxy: NO_PROXY || no_proxy || '' } : undefined,
  };
}

/** Stops just past the limit. */
async function readStandardInput(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > LIMITS.joinCommandBytes) break;
  }
  return new TextDecoder().decode(bytes);
}
