import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { composed, diagnosed, LOGS, outcome } from '../support/logs.ts';

const linesOf = (log) => log.trimEnd().split('\n');
const folded = (log, width) => log.replace(new RegExp(`.{${width}}(?=.)`, 'g'), '$&\n');
const cut = (log, width) => log.replace(new RegExp(`^(.{${width - 1}}).{2,}`, 'gm'), '$1>');
const result = (log) => ({ changed: true, rc: 0, stderr: '', stdout: log.trimEnd(), stdout_lines: linesOf(log) });
const read = (name) => readFileSync(`${LOGS}${name}`, 'utf8');

const FORMS = {
  'newest first': (log) => linesOf(log).reverse().join('\n'),
  'as Ansible prints it': (log) => `TASK [journal] ***\nok: [node1] => ${JSON.stringify(result(log))}\n`,
  'as Ansible prints it with -vvv': (log) => `ok: [node1] => ${JSON.stringify(result(log), null, 4)}\n`,
  'as a list of lines': (log) => `ok: [node1] => ${JSON.stringify({ msg: linesOf(log) }, null, 4)}\n`,
  'as one JSON string': (log) => JSON.stringify(log),
  'newest first in a JSON string': (log) => JSON.stringify({ output: FORMS['newest first'](log) }),
  'wrapped at 80 columns': (log) => folded(log, 80),
  'wrapped at 173 columns, with CRLF': (log) => folded(log, 173).replaceAll('\n', '\r\n'),
  'wrapped between words': (log) => log.replace(/(?=.{121})(.{1,119} |.{120})/g, '$1\n'),
  'with prose around it': (log) =>
    `Hi, I get an error on my node:\n\n\`\`\`\n${log}\`\`\`\n\nWhat went wrong? Thanks!\n`,
  'quoted in a mail': (log) => log.replace(/^/gm, '> '),
};

const journals = ['captured', 'cluster', 'composed', 'field']
  .flatMap((folder) =>
    readdirSync(`${LOGS}${folder}`).flatMap((name) => (name.endsWith('.log') ? `${folder}/${name}` : [])),
  )
  .map((name) => [name, read(name)])
  .filter(([, log]) => linesOf(log).every((line) => /^\w{3} \d\d [\d:]{8} |^-- /.test(line)));

for (const journal of journals) journal.push(outcome(await diagnosed(journal[1])));

for (const [form, save] of Object.entries(FORMS)) {
  t.test(`each journal gives the same answer ${form}`, async (t) => {
    t.ok(journals.length > 40);
    for (const [name, log, answer] of journals) t.same(outcome(await diagnosed(save(log))), answer, name);
  });
}

t.test('so it does at any width, and wherever the stream is cut', async (t) => {
  const log = read('cluster/healthy-then-broken.log');
  const whole = outcome(await diagnosed(log)).join();
  const property = fc.asyncProperty(
    fc.integer({ min: 60, max: 200 }),
    fc.integer({ min: 1, max: 5000 }),
    fc.boolean(),
    async (width, size, json) => {
      const saved = json ? FORMS['as Ansible prints it'](log) : folded(log, width);
      return outcome(await diagnosed(saved.match(new RegExp(`.{1,${size}}`, 'gs')))).join() === whole;
    },
  );
  await t.resolves(fc.assert(property, { seed: 16, numRuns: 40 }));
});

t.test('lines that Ansible prints twice count once', async (t) => {
  const report = await diagnosed(FORMS['as Ansible prints it'](composed('swap-on-a')));
  t.match(report.checks[0].findings, [{ cause: 'swap-on', count: 2, evidence: [{ line: 2 }] }]);
});

t.test('cut lines turn no answer into its opposite', async (t) => {
  for (const width of [80, 120, 160, 200]) {
    for (const [name, log, [whole]] of journals) {
      const verdicts = [whole, (await diagnosed(cut(log, width))).verdict];
      t.notSame(verdicts.toSorted(), ['fail', 'pass'], `${name} at ${width}: ${verdicts}`);
    }
  }
});

t.test('where the form leaves the answer open, the report says why', async (t) => {
  const said = async (log) => JSON.stringify((await diagnosed(log)).checks);
  const swap = 'failed to run Kubelet: running with swap on is not supported\n';
  t.match(await said(cut(read('cluster/healthy-then-broken.log'), 120)), /cut at 120 columns/);
  t.match(await said(`${swap}Starting Kubelet Plugin Manager\n`), /read as oldest first/);
  t.match(await said(swap + composed('healthy-kubelet-first-start')), /"warn".*which came first is open/);
});

t.test('a clock that is set back does not turn a journal round', async (t) => {
  const log = composed('healthy-kubelet-first-start') + composed('swap-on-a').replaceAll('Dec 21', 'Dec 01');
  t.same(outcome(await diagnosed(log)), ['fail', 'fail swap-on']);
});
