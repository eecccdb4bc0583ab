import fc from 'fast-check';
import t from 'tap';
import { parseServiceRecord } from '../../src/model/service-record.ts';
import { record } from '../support/okd.ts';

t.test('folds retries, and keeps the last run apart from the failures before it', async (t) => {
  const text = record('start', 'fail: first', 'start', 'fail: second', 'start', 'pull fail: a', 'pull fail: b', 'pull');
  t.match(parseServiceRecord(text), {
    runs: 3,
    failuresBefore: 2,
    earlierFailure: { error: 'second' },
    last: { stages: [{ name: 'pull', failures: 2, error: 'b' }] },
  });
});

t.test('a pre-command that fails is a failed run', async (t) => {
  const entries = [{ phase: 'pre-command start' }, { phase: 'pre-command end', result: 'failure' }];
  t.match(parseServiceRecord(JSON.stringify([...entries, ...entries])), { runs: 2, last: { result: 'failure' } });
});

t.test('stays small however long the retries go on', async (t) => {
  const text = record('start', ...Array(5000).fill('pull fail: no route to host'));
  t.ok(JSON.stringify(parseServiceRecord(text)).length < 500);
});

t.test('any JSON gives a record or nothing', async (t) => {
  const phase = fc.constantFrom('service start', 'service end', 'stage start', 'stage end', 'odd');
  const entry = fc.oneof(fc.jsonValue(), fc.record({ phase, result: fc.jsonValue(), errorMessage: fc.jsonValue() }));
  const property = fc.property(
    fc.array(entry),
    (entries) => (parseServiceRecord(JSON.stringify(entries))?.runs ?? 1) >= 1,
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 5, numRuns: 300 }));
  t.equal(parseServiceRecord('[{"phase": "service st'), undefined);
});
