import { routes } from './generated/routes';
import type { Answer, Item, ListName, OperationName, Params, RawParams } from './operation-types';
import type { CallOptions, ClientOptions } from './options';
import { readAnswer, send, urlOf, type AnyParams } from './request';

/** The parameters may be left out of a call that requires none. */
type Arguments<Given> = object extends Given
  ? [params?: Given, options?: CallOptions]
  : [params: Given, options?: CallOptions];

type Calls = { [Name in OperationName]: (...args: Arguments<Params<Name>>) => Promise<Answer<Name>> };

/** One method for each call of the API, named by its `operationId`, and these. */
export interface Client extends Calls {
  /** Makes a call and gives its successful response unread: for its status and headers, or for CSV. */
  request<Name extends OperationName>(name: Name, ...args: Arguments<RawParams<Name>>): Promise<Response>;
  /** Every page of a list. The next one is fetched when it is needed. */
  pages<Name extends ListName>(
    name: Name,
    ...args: Arguments<Params<Name>>
  ): AsyncGenerator<Answer<Name>, void>;
  /** Every item of a list, across its pages. */
  items<Name extends ListName>(
    name: Name,
    ...args: Arguments<Params<Name>>
  ): AsyncGenerator<Item<Name>, void>;
  /** The address of a call. */
  url<Name extends OperationName>(name: Name, params?: Omit<RawParams<Name>, 'body'>): string;
}

type Page = { next_cursor: string | null } & Record<string, unknown>;

export function createClient(clientOptions: ClientOptions): Client {
  if (!/^https?:\/\/./i.test(clientOptions.url)) {
    throw new TypeError('"url" must be the address of your Shorthop, such as https://go.example.com.');
  }

  function withDefaults(options: CallOptions = {}): ClientOptions & CallOptions {
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    return { ...clientOptions, ...given, headers: { ...clientOptions.headers, ...options.headers } };
  }

  function call(name: OperationName, params: AnyParams = {}, options?: CallOptions): Promise<unknown> {
    return send(routes[name], params, withDefaults(options), (response) =>
      readAnswer(routes[name], response),
    );
  }

  async function* pages(name: ListName, params: AnyParams = {}, options?: CallOptions): AsyncGenerator<Page> {
    let { cursor } = params;
    do {
      const page = (await call(name, { ...params, cursor }, options)) as Page;
      yield page;
      cursor = page.next_cursor;
    } while (cursor);
  }

  const names = Object.keys(routes) as OperationName[];
  return {
    ...Object.fromEntries(names.map((name) => [name, call.bind(null, name)])),
    request: (name: OperationName, params: AnyParams = {}, options?: CallOptions) =>
      send(routes[name], params, withDefaults(options), async (response) => response),
    pages,
    async *items(name: ListName, params?: AnyParams, options?: CallOptions) {
      // A page holds one list, under a name that differs from call to call.
      for await (const page of pages(name, params, options))
        yield* Object.values(page).find(Array.isArray) ?? [];
    },
    url: (name: OperationName, params: AnyParams = {}) => urlOf(clientOptions.url, routes[name], params),
  } as unknown as Client;
}
