-- The head of the joined script, and a short way through its commonest work. To build the modules
-- costs more than a decision, so this makes no function and uses none of theirs.
--
-- It takes the commands in order, for as long as each acquires from one weighted window, finds it in
-- an ordinary state, and fits. main.lua describes their format, and goes on from the first other
-- one. So a refusal, a clock that has stepped back, a foreign value or an error is dealt with there.

-- The time in epoch milliseconds, read once, so that a whole call happens at one instant. It is
-- Redis's, or the caller's on a server that does not let scripts ask. Only with one clock does a
-- stored time in the future mean that the clock has stepped back. Among the clocks of several callers
-- it only means that they differ, and to follow each in turn would free permits.
local hasOneClock, time = pcall(redis.call, 'TIME')
local now = hasOneClock and time[1] * 1000 + math.floor(time[2] / 1000) or struct.unpack('>d', ARGV[1], 9)

local replies, count = { struct.pack('>c8dB', ARGV[1], now, 0) }, 1
local position, key, size = 17, 1, #ARGV[1]

do
  local input, call, pcall, pack, unpack = ARGV[1], redis.call, pcall, struct.pack, struct.unpack
  local lastIndex, permits, period, start, ttl
  while hasOneClock and position <= size do
    local step, _, length, operands = unpack('>BI2I4', input, position)
    if step ~= 1 and step ~= 3 then
      break
    end
    -- A merged run has its length before its sum.
    local index, cost = unpack('>I2d', input, step == 3 and operands + 2 or operands)
    if index ~= lastIndex then
      local name
      permits, period, _, name = unpack('>ddc3I2c0', ARGV[index])
      -- Within these bounds every product below is exact, and the TTL has 32 bits.
      if name ~= 'weighted-window' or permits * period >= 2 ^ 53 or period >= 2 ^ 30 then
        break
      end
      lastIndex, start = index, now - now % period
      ttl = string.format('%d', start + 2 * period - now)
    end

    -- From here on it is the twin of weighted-window.lua.
    local wasRead, value = pcall(call, 'GET', KEYS[key])
    if not wasRead or (value and #value ~= 24) then
      break
    end
    local began, previous, current = start, 0, 0
    if value then
      began, previous, current = unpack('>ddd', value)
    end
    if not (previous >= 0 and current >= 0 and previous <= permits and (previous + current) % 1 == 0) then
      break
    elseif began == start - period and current <= permits then
      previous, current = current, 0
    elseif began ~= start then
      break
    end
    local left, weight = start + period - now, previous * (now - start)
    current = current + cost
    local used = previous - (weight - weight % period) / period + current
    if used > permits or not pcall(call, 'SET', KEYS[key], pack('>ddd', start, previous, current), 'PX', ttl) then
      break
    end

    -- More remains when one permit of the previous count has faded, or else one of the current.
    local ahead, fading, staying = 0, previous, (used - 1 - current) * period
    if used == current then
      ahead, fading, staying = period, current, (used - 1) * period
    end
    local refill = left + ahead - (staying - staying % fading) / fading
    count = count + 1
    replies[count] = pack('>Bdddd', 0, permits - used, 0, left + period, refill)
    position, key = operands + length, key + 1
  end
end

if hasOneClock and position > size then
  return table.concat(replies)
end

