import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { diagnosed, failedIds, LOGS } from '../support/logs.ts';

const STOPS_WORKING = /^-- Boot | mark\[\d+\]: away/;
const WORKS = /Successfully registered node| mark\[\d+\]: back/;
const VIEWS = { 'the whole journal': /./, "the kubelet's unit": /kubelet(?:\[|\.service)|^-- Boot | mark\[/ };

for (const node of ['worker', 'control-plane']) {
  const journal = gunzipSync(readFileSync(`${LOGS}cluster/${node}-at-work.log.gz`))
    .toString()
    .trimEnd()
    .split('\n');
  for (const [view, pattern] of Object.entries(VIEWS)) {
    t.test(`no cut of a working ${node} fails: ${view}`, async (t) => {
      const lines = journal.filter((line) => pattern.test(line));
      let cuts = 0;
      for (let end = 50; end < lines.length; end += 50) {
        const cut = lines.slice(0, end);
        if (cut.findLastIndex((line) => WORKS.test(line)) <= cut.findLastIndex((line) => STOPS_WORKING.test(line)))
          continue;
        cuts += 1;
        t.same(failedIds(await diagnosed(cut.join('\n'))), [], `up to line ${end}`);
        t.same(failedIds(await diagnosed(cut.toReversed().join('\n'))), [], `up to line ${end}, newest first`);
      }
      t.ok(cuts >= 5, `${cuts} cuts`);
      t.equal((await diagnosed(lines.join('\n'))).verdict, 'pass');
    });
  }
}
