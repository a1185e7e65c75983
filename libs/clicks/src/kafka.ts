export { consumeClicks } from './kafka/consumer';
export { createKafkaClickSink } from './kafka/sink';
export { createClickTopic } from './kafka/topic';
