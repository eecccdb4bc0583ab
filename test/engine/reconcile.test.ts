import t from 'tap';
import { reconcile } from '../../src/engine/reconcile.ts';
import { pass } from '../../src/model/finding.ts';
import { restart } from '../../src/model/fix.ts';
import { judged } from '../../src/model/problem.ts';

const FILE = { path: '/etc/x', line: 3, text: 'x = 1' };
const KNOWN = { path: '/run/s', text: 'exec: "runc": executable file not found in $PATH' };
const UNKNOWN = { path: '/run/s', text: 'no way' };
const [all, none] = [() => true, () => false];

const predicted = judged({
  cause: 'oci-runtime-not-on-path',
  stops: 'pods',
  message: 'Bad.',
  evidence: [FILE],
  fix: 'Edit.',
});
const refused = (line, explainedBy, more) => ({
  ...judged({ cause: 'sandbox-fails', stops: 'pods', basis: 'seen', message: 'No.', evidence: [line], ...more }),
  observations: [{ kind: 'refusal', line, explainedBy }],
});
const worked = (onSameFiles) => ({
  ...pass('it works'),
  observations: [{ kind: 'success', says: 'It ran', onSameFiles, contradicts: all }],
});
async function reconciled(findings, plugin = false) {
  const checked = findings.map((one, index) => ({
    check: { id: `c${index}`, plugin: plugin && !index },
    findings: [one],
  }));
  return (await reconcile(checked)).flatMap((one) => one.findings);
}

t.test('one cause stays one finding, with the file, the fix and the real line', async (t) => {
  for (const seen of [refused(KNOWN, none), refused(UNKNOWN, all)]) {
    const [owner, rest] = await reconciled([predicted, seen]);
    t.same(owner, { ...predicted, basis: 'both', evidence: [FILE, seen.evidence[0]] });
    t.match(rest, { status: 'skip', summary: /see c0/, observations: undefined });
  }
});

t.test('a witness that never holds passes that on', async (t) =>
  t.match(await reconciled([predicted, refused(UNKNOWN, all, { neverHolds: 'a pull' })]), [{ neverHolds: 'a pull' }]),
);

t.test('a refusal that nothing explains stands, with the cause that its words have', async (t) => {
  t.match(await reconciled([predicted, refused(UNKNOWN, none)]), [
    { basis: 'predicted' },
    { status: 'fail', basis: 'seen' },
  ]);
  const general = /Install it/;
  t.match(await reconciled([refused(KNOWN, none)]), [{ cause: 'oci-runtime-not-on-path', fix: general }]);
  const [own] = await reconciled([refused(KNOWN, none, { fix: { text: 'Restart.', steps: [restart('x')] } })]);
  t.match(own, { fix: 'Restart.', unplanned: { steps: { length: 1 }, alternatives: [general] } });
});

t.test('a prediction that is disproved on the same files is no failure, and has no steps', async (t) =>
  t.match(await reconciled([predicted, worked(true)]), [{ status: 'warn', effect: undefined, unplanned: undefined }]),
);

t.test('a failure that waits for a restart stays, and says so', async (t) =>
  t.match(await reconciled([predicted, worked(false)]), [{ status: 'fail', message: /next restart/ }]),
);

t.test('a confirmed failure outlasts a success', async (t) =>
  t.match(await reconciled([predicted, worked(true), refused(KNOWN, none)]), [{ status: 'fail', basis: 'both' }]),
);

t.test("a plugin's findings are left alone", async (t) =>
  t.same((await reconciled([predicted, worked(true)], true))[0], predicted),
);
