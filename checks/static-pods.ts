import { defineCheck, orElse } from '../src/facts/check.ts';
import { staticPods } from '../src/facts/control-plane/static-pods.ts';
import { unlessOldSnapshot } from '../src/facts/fact.ts';
import { addressProblems } from '../src/faults/control-plane/addresses.ts';
import { etcdDataProblems } from '../src/faults/control-plane/etcd-data.ts';
import { fileProblems } from '../src/faults/control-plane/files.ts';
import { manifestProblems } from '../src/faults/control-plane/manifests.ts';
import { pass, skip } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

const needs = {
  all: unlessOldSnapshot(staticPods),
  manifests: unlessOldSnapshot(manifestProblems),
  files: unlessOldSnapshot(fileProblems),
  etcdData: unlessOldSnapshot(etcdDataProblems),
  addresses: unlessOldSnapshot(addressProblems),
};

export default defineCheck({
  id: 'static-pods',
  title: "the static pods' manifests are read, and the files and addresses that they name are there",
  needs,
  judge({ all: { pods, directory }, manifests, files, etcdData, addresses }) {
    const sound = pods.length > 0 ? pass(`${counted(pods.length, 'pod')} in ${directory}`) : skip('no static pods');
    return orElse([...manifests, ...files, ...etcdData, ...addresses], sound);
  },
});
