// A case's report as the text that test/golden keeps: all that an operator or the gate would act on.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { place } from '../../src/model/evidence.ts';

const GOLDEN = fileURLToPath(new URL('../golden', import.meta.url));

export const goldenPath = (name) => `${GOLDEN}/${name}.txt`;

export function goldenNames() {
  return readdirSync(GOLDEN, { recursive: true }).flatMap((file) => /^.*(?=\.txt$)/.exec(file) ?? []);
}

/** Certificates are made as the test runs. */
const DATE = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z| UTC)?)?/g;

/** Only the healthy bases list what passes, so that a new check changes few files. */
export function goldenText(name, { verdict, host, checks, gate }) {
  const shown = name.startsWith('hosts/') ? ['fail', 'warn', 'unknown', 'pass'] : ['fail', 'warn', 'unknown'];
  const findings = checks.flatMap(({ id, findings }) =>
    findings
      .filter(({ status }) => shown.includes(status))
      .map(({ status, summary, evidence, ...rest }) => {
        const title = `${status}[${id}]: ${summary}`;
        if (status === 'pass' || status === 'unknown') return title;
        const at = evidence.map((one) => (one.text ? `${place(one)}: ${one.text}` : place(one)));
        return { title, ...Object.fromEntries(Object.entries({ at, ...rest }).sort(([a], [b]) => (a < b ? -1 : 1))) };
      }),
  );
  const report = { verdict, host: `${host.layout}, ${host.stage}`, holds: gate.holdingChecks, findings };
  return stringify(report, { lineWidth: 0, aliasDuplicateObjects: false }).replace(DATE, 'DATE');
}
