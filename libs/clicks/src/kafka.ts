export { consumeClicks } from './kafka/consumer';
export { createKafkaClickSink } from './kafka/sink';
export { createClickTopic, type TopicOptions } from './kafka/topic';
