import { findingForGap, type Outcome } from '../../facts/check.ts';
import { attempt, type Fact, type FactContext } from '../../facts/fact.ts';
import { nodeName } from '../../facts/node/node-name.ts';
import { NotApplicable } from '../../model/errors.ts';
import { pass, unknown } from '../../model/finding.ts';
import type { JoinCommand } from '../../model/join-command.ts';
import { REGISTRABLE } from '../cluster/registration.ts';
import { whereIs } from '../cluster/server.ts';
import { admissionProblems } from './admission.ts';
import { discover } from './discovery.ts';
import { leftoverCertificate, preflightProblems } from './host.ts';

/** Goes the way that kubeadm join would, and only reads. */
export const joinOutcomes: Fact<Outcome[]> = async (context) => {
  const { host, settings, get } = context;
  const { join } = settings;
  if (!join) throw new NotApplicable('needs --join');
  const parts = await Promise.all([
    get(attempt<Outcome[]>(() => preflightProblems(host, join))),
    get(attempt(() => clusterOutcomes(context, join))),
  ]);
  const outcomes = parts.flatMap(({ value, gap }) => value ?? [findingForGap(gap)]);
  const amiss = outcomes.filter((one) => !('status' in one) || one.status !== 'pass');
  return amiss.length > 0 ? amiss : outcomes;
};

async function clusterOutcomes(context: FactContext, join: JoinCommand): Promise<Outcome[]> {
  if (!context.host.live) return [unknown('the cluster can only be asked from a running host')];
  const name = join.nodeName ?? (await context.get(nodeName)).name;
  if (!REGISTRABLE.test(name)) {
    const message = `kubeadm will refuse the node's name "${name}", which is not a DNS subdomain.`;
    const fix = 'Rename the host, or give --node-name, with only letters, digits, "-" and ".".';
    return [{ cause: 'node-name-invalid', stops: 'cluster', transient: false, message, fix }];
  }
  const { problems, verified } = await discover(context, join);
  if (problems.length > 0) return problems;
  if (!verified) {
    return [
      unknown(
        "the cluster knows the token; the command pins no CA, so the token was not sent, and the node's name and version were not checked",
      ),
    ];
  }
  const found = await Promise.all([
    admissionProblems(context, join, verified, name),
    leftoverCertificate(context, name, verified),
  ]);
  const accepted = `${whereIs(verified.api)} has the expected CA, accepts the token, and has no Ready node named ${name}`;
  return [...found.flat(), pass(accepted, { basis: 'seen' })];
}
