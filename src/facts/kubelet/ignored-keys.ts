import { type Evidence, place } from '../../model/evidence.ts';
import type { Finding } from '../../model/finding.ts';
import { clipped, likelyMeant } from '../../model/text.ts';
import { caution, kubeletName, valueText } from './findings.ts';
import type { KubeletSettings } from './settings.ts';
import { FIELDS } from './tables/fields.ts';
import { FLAGS } from './tables/flags.ts';
import { possibleIn } from './tables/releases.ts';
import { upgradeNote } from './upgrades.ts';

/** The field that was probably meant: the same name at another depth, a flag's name, or a slip. */
function fieldMeant(key: string, minor: number | undefined): string | undefined {
  const fields = [...FIELDS].flatMap(([field, spec]) => (possibleIn(spec, minor) ? [field] : []));
  const leaf = key.slice(key.lastIndexOf('.') + 1);
  const elsewhere = fields.filter((field) => `.${field}`.toLowerCase().endsWith(`.${leaf.toLowerCase()}`));
  return FLAGS.get(leaf.replace(/^--/, ''))?.key ?? (elsewhere.length === 1 ? elsewhere[0] : likelyMeant(key, fields));
}

export function ignoredKey(kubelet: KubeletSettings, { key, source }: { key: string; source: Evidence }): Finding {
  const minor = kubelet.version?.minor;
  const spec = FIELDS.get(key);
  const isDated = spec !== undefined && !possibleIn(spec, minor);
  const meant = isDated ? undefined : fieldMeant(key, minor);
  const history =
    spec?.since && (minor ?? 0) < spec.since ? `came in 1.${spec.since}` : `was removed in 1.${spec?.removed}`;
  const flag = key.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  const asFlag =
    FLAGS.has(flag) && !FLAGS.get(flag)?.key ? `, and pass the flag --${flag}, which has no config key` : '';
  const nesting = meant?.includes('.') ? ', as nested keys,' : key.includes('.') ? ', without indentation,' : '';
  const fix =
    meant && !asFlag
      ? `In ${place(source)}, write ${meant}${nesting} in place of ${clipped(key, 80)}.`
      : `Remove ${clipped(key, 80)} from ${place(source)}${asFlag}.`;
  return caution(kubelet, {
    summary: `the kubelet ignores ${clipped(key, 80)}`,
    message: `${source.path} sets ${valueText(key)}, which ${kubeletName(kubelet)} ignores: ${isDated ? `that key ${history}` : 'it has no such key'}.`,
    // The value of a misspelt key may be a credential.
    evidence: [{ ...source, text: `${clipped(key, 80)}: ...` }],
    fix: fix + (isDated && kubelet.assumed ? upgradeNote(kubelet.layout, source.path) : ''),
  });
}
