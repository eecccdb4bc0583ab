import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import { type Drift, drifts } from '../src/facts/node/drift.ts';
import { pass, skip } from '../src/model/finding.ts';
import { RELOAD, restart } from '../src/model/fix.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'pending-restart',
  title: 'the running kubelet and runtime are what is on disk',
  needs: { services: drifts },
  judge: ({ services }) => services.map(({ value, gap }) => (gap ? findingForGap(gap) : judgeService(value))),
});

function judgeService(drift: Drift): Outcome {
  const { unit, running, needsReload, added, removed, newProgram, changedFiles } = drift;
  const changes = [
    ...(newProgram ? [`${newProgram} was replaced`] : []),
    ...(added.length > 0 ? [`its command line has gained ${added.map(({ value }) => value).join(' ')}`] : []),
    ...(removed.length > 0 ? [`its command line has lost ${removed.join(' ')}`] : []),
    ...(changedFiles.length > 0 ? [`${listed(changedFiles)} changed`] : []),
  ];
  if (changes.length === 0) {
    if (needsReload) return notReloaded(drift);
    return running ? pass(`${unit} runs what is on disk`) : skip('the node is not running');
  }
  const changed = [...changedFiles, ...(newProgram ? [newProgram] : [])].filter(
    (path) => !added.some(({ source }) => source.path === path),
  );
  return {
    cause: 'restart-pending',
    summary: `${unit} has not been ${needsReload ? 'reloaded and ' : ''}restarted since it was changed`,
    message: `Since ${unit} started, ${listed(changes)}. The other checks judge what is on disk: if they pass, the change is sound and has yet to take effect, and if one fails, a restart brings that fault on.`,
    evidence: [...added.map(({ source }) => source), ...changed.map((path) => ({ path }))],
    fix: {
      text: `Once no check fails, ${needsReload ? 'reload systemd and ' : ''}restart ${unit}.`,
      steps: [...(needsReload ? [RELOAD] : []), restart(unit)],
    },
  };
}

function notReloaded({ unit }: Drift): Outcome {
  return {
    cause: 'reload-pending',
    summary: `systemd has not loaded the changed files of ${unit}`,
    message: `systemd goes on starting ${unit} from its old unit files until it is reloaded. The other checks judge the new ones.`,
    fix: { text: 'Reload systemd.', steps: [RELOAD] },
  };
}
