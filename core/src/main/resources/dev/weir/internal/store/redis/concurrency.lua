-- A call in flight is a charge in a sliding window, whose period is the life of a lease. To release
-- it is a refund, and to renew it is a refund and a new charge. Rate.resolution keeps the
-- window to 16 entries, so neither costs more with more calls in flight.
return use('sliding-window')
