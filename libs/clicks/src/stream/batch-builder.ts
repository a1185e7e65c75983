import {
  MAX_BATCH_CLICKS,
  QUARTER_HOUR_MS,
  type Agent,
  type Click,
  type ClickBatch,
} from '@shorthop/contracts';
import { BOT, describeAgent } from '../visitor/agent';
import { referrerHost } from '../visitor/referrer';

/** At three bytes a character, with the columns of numbers, a batch stays under Kafka's 1 MiB. */
const MAX_TEXT_LENGTH = 180_000;
const AGENT_TEXT_LENGTH = 100;

export type BatchBuilder = ReturnType<typeof startBatch>;

/** Columns of small numbers make no garbage for each click, and cross to another thread cheaply. */
export function startBatch(producer: string, sequence: number, at: number) {
  const columns: Required<ClickBatch['columns']> = {
    link: [],
    agent: [],
    owner: [],
    country: [],
    referrer: [],
    destination: [],
    city: [],
    source: [],
    delay: [],
    visitor: [],
  };
  const names = [''];
  const agents: Agent[] = [];
  const namePositions = new Map<string, number>();
  const agentPositions = new Map<Agent, number>();
  const quarter = Math.floor(at / QUARTER_HOUR_MS);
  let textLength = 0;

  function positionOfName(name: string): number {
    if (name === '') return 0;
    let position = namePositions.get(name);
    if (position === undefined) {
      position = names.push(name) - 1;
      namePositions.set(name, position);
      textLength += name.length;
    }
    return position;
  }

  function positionOfAgent(agent: Agent): number {
    let position = agentPositions.get(agent);
    if (position === undefined) {
      position = agents.push(agent) - 1;
      agentPositions.set(agent, position);
      textLength += AGENT_TEXT_LENGTH;
    }
    return position;
  }

  return {
    batch: { format: 1, producer, sequence, at, names, agents, columns } satisfies ClickBatch,
    hasRoomFor: (click: Click): boolean =>
      columns.link.length < MAX_BATCH_CLICKS &&
      textLength < MAX_TEXT_LENGTH &&
      Math.floor(click.at / QUARTER_HOUR_MS) === quarter,
    add(click: Click): void {
      const agent = click.automatic ? BOT : describeAgent(click.userAgent);
      columns.link.push(click.linkId);
      columns.agent.push(positionOfAgent(agent));
      columns.owner.push(positionOfName(click.ownerId ?? ''));
      columns.country.push(positionOfName(click.country));
      columns.referrer.push(positionOfName(referrerHost(click.referrer)));
      columns.destination.push(positionOfName(click.destination));
      columns.city.push(positionOfName(click.city));
      columns.source.push(positionOfName(click.isScan ? 'qr' : ''));
      // The clock may have been set back since the batch began.
      columns.delay.push(Math.max(0, Math.floor(click.at) - at));
      columns.visitor.push(agent.bot ? 0 : click.visitor);
      textLength += click.linkId.length;
    },
  };
}
