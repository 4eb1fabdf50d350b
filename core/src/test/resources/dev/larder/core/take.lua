-- KEYS[1]: a count. ARGV[1]: how much to take. Reply: what is left.
return redis.call('DECRBY', KEYS[1], ARGV[1])
