import { podOf, render } from './support/manifests';

const NAME = 'app.kubernetes.io/name';
const COMPONENT = 'app.kubernetes.io/component';
const CLIENTS = ['gateway', 'shortening', 'redirect', 'keygen', 'analytics', 'migrate', 'backup'];

function selects({ matchLabels = {}, matchExpressions = [] }, labels) {
  expect(matchExpressions.filter(({ operator }) => operator !== 'In')).toEqual([]);
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, values }) => values.includes(labels[key]))
  );
}

/** A pod with `namespaceLabels` is in another namespace. */
function isPeer({ podSelector, namespaceSelector }, { labels, namespaceLabels }) {
  if (namespaceSelector) return selects(namespaceSelector, namespaceLabels ?? {});
  return !namespaceLabels && selects(podSelector, labels);
}

function allows(policies, direction, pod, other, port) {
  const own = policies.filter(
    ({ podSelector, policyTypes }) => policyTypes.includes(direction) && isPeer({ podSelector }, pod),
  );
  const rules = own.flatMap((policy) => policy[direction.toLowerCase()] ?? []);
  return (
    own.length === 0 ||
    rules.some(
      ({ from, to, ports }) =>
        ((from ?? to)?.some((peer) => isPeer(peer, other)) ?? true) &&
        (ports?.some((allowed) => allowed.port === port) ?? true),
    )
  );
}

/** Pods that an operator makes, and the policy that Strimzi writes for its listener. */
function operatorsPart(resources) {
  const [listener] = resources.find(({ kind }) => kind === 'Kafka')?.spec.kafka.listeners ?? [];
  if (!listener) return { pods: {}, policies: [] };
  const kafka = { 'strimzi.io/cluster': 'kafka' };
  const mongo = {
    [NAME]: 'percona-server-mongodb',
    'app.kubernetes.io/instance': 'mongo',
    [COMPONENT]: 'mongos',
  };
  const ingress = [{ from: listener.networkPolicyPeers, ports: [{ port: listener.port }] }];
  return {
    pods: { kafka: { labels: kafka }, mongo: { labels: mongo } },
    policies: [{ podSelector: { matchLabels: kafka }, policyTypes: ['Ingress'], ingress }],
  };
}

test.each([
  ['small', 9092],
  ['production', 9093],
])("the %s overlay's NetworkPolicies allow the call graph and nothing else", async (overlay, kafkaPort) => {
  const resources = await render(`overlays/${overlay}`);
  const operators = operatorsPart(resources);
  const policies = resources.filter(({ kind }) => kind === 'NetworkPolicy').map(({ spec }) => spec);
  policies.push(...operators.policies);
  const pods = {
    ...operators.pods,
    ingress: { labels: {}, namespaceLabels: { 'shorthop/ingress': 'allowed' } },
    prometheus: { labels: {}, namespaceLabels: { 'shorthop/metrics': 'allowed' } },
    stranger: { labels: { [NAME]: 'shorthop', [COMPONENT]: 'gateway' }, namespaceLabels: {} },
  };
  for (const { metadata } of resources.flatMap((resource) => podOf(resource) ?? [])) {
    pods[metadata.labels[COMPONENT] ?? metadata.labels[NAME]] = metadata;
  }
  const callersOf = (name, port) =>
    [...CLIENTS, 'ingress', 'prometheus', 'stranger'].filter(
      (caller) =>
        allows(policies, 'Egress', pods[caller], pods[name], port) &&
        allows(policies, 'Ingress', pods[name], pods[caller], port),
    );

  expect(callersOf('gateway', 8080)).toEqual(['ingress']);
  expect(callersOf('shortening', 8080)).toEqual(['gateway']);
  expect(callersOf('redirect', 8080)).toEqual(['gateway']);
  expect(callersOf('keygen', 8080)).toEqual(['shortening']);
  expect(callersOf('analytics', 8080)).toEqual(['shortening', 'redirect']);
  expect(callersOf('redirect', 9090)).toEqual(['prometheus']);
  const outside = { labels: {}, namespaceLabels: {} };
  const httpsCallers = CLIENTS.filter((caller) => allows(policies, 'Egress', pods[caller], outside, 443));
  expect(httpsCallers).toEqual(['gateway', 'shortening', 'backup']);
  expect(callersOf('mongo', 27017)).toEqual(CLIENTS);
  expect(callersOf('redis', 6379)).toEqual(['gateway', 'shortening', 'redirect', 'backup']);
  expect(callersOf('kafka', kafkaPort)).toEqual(['redirect', 'analytics', 'migrate']);
});
