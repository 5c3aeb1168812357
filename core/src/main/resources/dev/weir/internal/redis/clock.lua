-- Redis's time in epoch milliseconds, read once, so that a whole call happens at one instant.
local time = redis.call('TIME')
return time[1] * 1000 + math.floor(time[2] / 1000)
