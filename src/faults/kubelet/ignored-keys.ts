import type { Outcome } from '../../facts/check.ts';
import type { KubeletSettings } from '../../facts/kubelet/settings.ts';
import { FIELDS } from '../../facts/kubelet/tables/fields.ts';
import { FLAGS } from '../../facts/kubelet/tables/flags.ts';
import { isNewerThanTables, possibleIn } from '../../facts/kubelet/tables/releases.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { clipped, likelyMeant } from '../../model/text.ts';
import type { Version } from '../../model/version.ts';
import { atItsLine, kubeletName, tooNew, valueText } from './wording.ts';

/** The field that was probably meant: the same name at another depth, a flag's name, or a slip. */
function fieldMeant(key: string, version: Version | undefined): string | undefined {
  const fields = [...FIELDS].flatMap(([field, spec]) => (possibleIn(spec, version) ? [field] : []));
  const leaf = key.slice(key.lastIndexOf('.') + 1);
  const elsewhere = fields.filter((field) => `.${field}`.toLowerCase().endsWith(`.${leaf.toLowerCase()}`));
  return FLAGS.get(leaf.replace(/^--/, ''))?.key ?? (elsewhere.length === 1 ? elsewhere[0] : likelyMeant(key, fields));
}

export function ignoredKey(kubelet: KubeletSettings, { key, source }: { key: string; source: Evidence }): Outcome {
  const { version } = kubelet;
  const spec = FIELDS.get(key);
  const isDated = spec !== undefined && !possibleIn(spec, version);
  const meant = isDated ? undefined : fieldMeant(key, version);
  if (!spec && isNewerThanTables(version) && meant?.toLowerCase() !== key.toLowerCase())
    return tooNew(`the config key ${clipped(key, 80)}`, source);
  const history = possibleIn({ since: spec?.since }, version)
    ? `was removed in ${spec?.before}`
    : `came in ${spec?.since}`;
  const flag = key.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  const asFlag =
    FLAGS.has(flag) && !FLAGS.get(flag)?.key ? `, and pass the flag --${flag}, which has no config key` : '';
  const nesting = meant?.includes('.') ? ', as nested keys,' : key.includes('.') ? ', without indentation,' : '';
  const fix =
    meant && !asFlag
      ? `In ${place(source)}, write ${meant}${nesting} in place of ${clipped(key, 80)}.`
      : `Remove ${clipped(key, 80)} from ${place(source)}${asFlag}.`;
  return atItsLine({
    cause: 'kubelet-config-key-ignored',
    summary: `the kubelet ignores ${clipped(key, 80)}`,
    message: `${source.path} sets ${valueText(key)}, which ${kubeletName(kubelet)} ignores: ${isDated ? `that key ${history}` : 'it has no such key'}.`,
    // The value of a misspelt key may be a credential.
    evidence: [{ ...source, text: `${clipped(key, 80)}: ...` }],
    fix,
  });
}
