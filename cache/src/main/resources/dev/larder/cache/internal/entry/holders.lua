-- Says who holds the lease of each key.
-- KEYS   the entries
-- Reply  for each key, the token, or '' if it has no lease

local replies = {}
for i, key in ipairs(KEYS) do
  replies[i] = holder_of(key, (head_of(key))) or ''
end
return replies
