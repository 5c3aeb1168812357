-- The time in epoch milliseconds, read once, so that a whole call happens at one instant. It is
-- Redis's, or the caller's on a server that does not let scripts ask.
local ok, time = pcall(redis.call, 'TIME')
if ok then
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
timeRefusal = time
return (struct.unpack('>d', ARGV[1], 9))
