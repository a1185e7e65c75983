-- Arguments: pattern (even, skewed or once), links, first flooding address, and three files with a choice on each
-- line: addresses, user agents, and Referer headers. Codes are those of traffic.ts.
local floor, random = math.floor, math.random
local digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
local pairs62 = {}
local pattern, links, flooder, addresses, agents, referrers

local function fourDigits(value)
  return pairs62[floor(value / 3844) % 3844] .. pairs62[value % 3844]
end

local function newAddress(index)
  if index % 2 == 1 then return string.format("2a02:8100:%x:%x::1", floor(index / 65536), index % 65536) end
  local value = ((index + #addresses) * 506952113) % 4294967296
  return floor(value / 16777216) .. "." .. floor(value / 65536) % 256 .. "." .. floor(value / 256) % 256 .. "." .. value % 256
end

local function linesOf(file, ending)
  local lines = {}
  for line in io.lines(file) do lines[#lines + 1] = line == "" and "" or line .. ending end
  return lines
end

function init(args)
  pattern, links, flooder = args[1], tonumber(args[2]), tonumber(args[3])
  addresses, agents, referrers = linesOf(args[4], ""), linesOf(args[5], "\r\n"), linesOf(args[6], "\r\n")
  math.randomseed(os.time())
  for value = 0, 3843 do
    local high, low = floor(value / 62) + 1, value % 62 + 1
    pairs62[value] = digits:sub(high, high) .. digits:sub(low, low)
  end
end

function request()
  local link, address = random(0, links - 1), addresses[random(#addresses)]
  if pattern == "skewed" then
    local popular = math.ceil(links / 5)
    link = random() < 0.8 and random(0, popular - 1) or random(popular, links - 1)
  elseif pattern == "once" then
    flooder = flooder + 1
    link, address = links + flooder, newAddress(flooder)
  end
  return "GET /" .. fourDigits(link * 9132317) .. fourDigits(link * 5644109 + 7000003)
    .. " HTTP/1.1\r\nHost: localhost\r\nUser-Agent: " .. agents[random(#agents)] .. referrers[random(#referrers)]
    .. "Accept: text/html,application/xhtml+xml,*/*;q=0.8\r\nAccept-Language: en-GB,en;q=0.9\r\nX-Forwarded-For: "
    .. address .. "\r\n\r\n"
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('\n{"requests":%d,"seconds":%f,"p99Ms":%f,"errors":%d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
