-- A branch of shortcut.lua, and the twin of rolling-window.lua.
local wasRead, value = pcall(call, 'GET', name)
if not wasRead then
  break
end
local older, oldest, amount = '', now, cost
used, idle = cost, period
if value then
  local last, cutoff = #value - 23, now - period
  if last < 1 or last % 16 ~= 1 then
    break
  end
  local time, newest, sum = unpack('>ddd', value, last)
  if not (time > cutoff and time <= now and newest > 0 and sum >= newest and (time + sum + newest) % 1 == 0) then
    break
  end
  local first, charged, spent = 1, time, newest
  if last > 1 then
    charged, spent = unpack('>dd', value)
    while charged <= cutoff do
      first, sum = first + 16, sum - spent
      charged, spent = unpack('>dd', value, first)
    end
    if not (charged <= time and sum >= newest) then
      break
    end
  end
  used = sum + cost
  if now - time > (permits > 64 and now % ((period + 63 - (period + 63) % 64) / 64) or 0) then
    older, oldest = sub(value, first, last + 15), charged
  elseif first < last then
    older, oldest, amount = sub(value, first, last - 1), charged, newest + cost
  else
    amount = newest + cost
  end
else
  --[[former-shortcut]]
end

ttl, refill = ttl or format('%d', period), oldest + period - now
if used > permits or not pcall(call, 'SET', name, older .. pack('>ddd', now, amount, used), 'PX', ttl) then
  break
end
