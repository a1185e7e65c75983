-- Arguments: pattern (even, skewed or once), links, visitors, first flooding address, then user agents.
-- Codes and addresses are those of traffic.ts.
local floor, random = math.floor, math.random
local digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
local pairs62, headers = {}, {}
local pattern, links, visitors, flooder

local function fourDigits(value)
  return pairs62[floor(value / 3844) % 3844] .. pairs62[value % 3844]
end

local function addressAt(index)
  local value = (index * 506952113) % 4294967296
  return floor(value / 16777216) .. "." .. floor(value / 65536) % 256 .. "." .. floor(value / 256) % 256 .. "." .. value % 256
end

function init(args)
  pattern, links, visitors, flooder = args[1], tonumber(args[2]), tonumber(args[3]), tonumber(args[4])
  math.randomseed(os.time())
  for value = 0, 3843 do
    local high, low = floor(value / 62) + 1, value % 62 + 1
    pairs62[value] = digits:sub(high, high) .. digits:sub(low, low)
  end
  for agent = 5, #args do
    for _, referrer in ipairs({ "", "Referer: https://news.example.com/\r\n", "Referer: https://t.example.net/\r\n" }) do
      headers[#headers + 1] = " HTTP/1.1\r\nHost: localhost\r\nUser-Agent: " .. args[agent] .. "\r\n" .. referrer
        .. "Accept: text/html,application/xhtml+xml,*/*;q=0.8\r\nAccept-Language: en-GB,en;q=0.9\r\nX-Forwarded-For: "
    end
  end
end

function request()
  local link, visitor = random(0, links - 1), random(0, visitors - 1)
  if pattern == "skewed" then
    local popular = math.ceil(links / 5)
    link = random() < 0.8 and random(0, popular - 1) or random(popular, links - 1)
  elseif pattern == "once" then
    flooder = flooder + 1
    link, visitor = links + flooder, visitors + flooder
  end
  return "GET /" .. fourDigits(link * 9132317) .. fourDigits(link * 5644109 + 7000003)
    .. headers[random(#headers)] .. addressAt(visitor) .. "\r\n\r\n"
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('\n{"requests":%d,"seconds":%f,"p99Ms":%f,"errors":%d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
