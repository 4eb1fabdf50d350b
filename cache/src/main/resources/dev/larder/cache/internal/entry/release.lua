-- Gives up leases without filling.
-- KEYS   the entries
-- ARGV   the token of each
-- Reply  for each key, 1 if a value lay under the lease, which proves that it was not invalidated; else 0

local replies = {}
for i, key in ipairs(KEYS) do
  local head, kind = head_of(key)
  replies[i] = 0
  if head == 'lease ' .. ARGV[i] then
    redis.call('UNLINK', key)
  elseif is_reload_by(head, ARGV[i]) then
    set_reload(key, kind, '')
    replies[i] = 1
  end
end
return replies
