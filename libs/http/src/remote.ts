export { connectService } from './remote/connect-service';
export { serveService, type CallHandler } from './remote/serve-service';
