import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { parseJson } from './syntax/json.ts';
import { anyCase, at, type ConfigNode, textOf } from './syntax/node.ts';

export type CniFile =
  /** `problem` completes "PATH ...". */
  | { problem: string; line?: number; plugins?: undefined }
  | { problem?: undefined; name: string; plugins: { type: string; source: Evidence }[] };

/** A network's name and the plugins that it runs. The file may hold tokens and keys, so nothing else is kept. */
export const cniFile: Digest<string, CniFile> = {
  id: 'cni-file',
  compute(files, path) {
    const file = files.read(path);
    if (file.text === undefined) return { problem: file.problem };
    const { root, error } = parseJson(path, file.text);
    if (error) return { problem: `is not valid JSON: ${error.reason}`, line: error.source.line };
    const field = (node: ConfigNode, ...keys: string[]): ConfigNode | undefined => at(node, keys, anyCase);
    const isList = path.endsWith('.conflist');
    const steps = isList ? (field(root, 'plugins')?.items ?? []) : [root];
    if (steps.length === 0) return { problem: 'has no "plugins" list, which a .conflist file needs' };
    if (steps.some((step) => !textOf(field(step, 'type')).value)) {
      const isMisnamed = !isList && field(root, 'plugins');
      return {
        problem: isMisnamed ? 'holds a "plugins" list, and so must end in .conflist' : 'has a plugin with no "type"',
      };
    }
    const plugins = steps
      .flatMap((step) => [textOf(field(step, 'type')), textOf(field(step, 'ipam', 'type'))])
      .flatMap(({ value, source }) =>
        source ? [{ type: value, source: { path, line: source.line, text: `"type": "${value}"` } }] : [],
      );
    return { name: textOf(field(root, 'name')).value, plugins };
  },
};
