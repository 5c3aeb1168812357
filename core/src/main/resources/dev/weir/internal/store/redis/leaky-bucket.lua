-- The queue is a level that falls evenly, as a token bucket's is. The waiting is done in Java.
return use('token-bucket')
