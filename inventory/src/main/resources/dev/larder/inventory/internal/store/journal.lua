-- Serves the journal's readers. A group has one page out at a time, so its consumers get movements in order.
--
-- ARGV     'join' group | 'leave' group | 'lag' group | 'range' last id seen
--          | 'take' group, consumer, idle milliseconds after which to take over | 'acknowledge' group, ids...
-- Answers  for 'take' and 'range' a list of stream entries; for 'lag' a number

local PAGE_ENTRIES, PAGE_BYTES, STEP = 256, 131072, 8
local group = ARGV[rest + 1]
local actions = {}

-- Entries differ in size a thousandfold, so a page is filled a few at a time.
local function fill_page(next_entries)
  local page, bytes = {}, 0
  repeat
    local entries = next_entries(page[#page])
    for _, entry in ipairs(entries) do
      page[#page + 1], bytes = entry, bytes + #entry[2][2]
    end
  until #entries < STEP or #page >= PAGE_ENTRIES or bytes >= PAGE_BYTES
  return page
end

local function take_over(pending, consumer, patience)
  local owner, idle = pending[1][2], pending[1][3]
  if owner ~= consumer and idle < patience then
    return {}
  end
  local ids = {}
  for i, entry in ipairs(pending) do
    ids[i] = entry[1]
  end
  local page = {}
  for i, entry in ipairs(call('XCLAIM', JOURNAL, group, consumer, 0, unpack(ids))) do
    if entry then
      page[#page + 1] = entry
    else
      call('XACK', JOURNAL, group, ids[i]) -- Someone has deleted it. From 7.0 XCLAIM does this itself.
    end
  end
  if owner ~= consumer then
    call('XGROUP', 'DELCONSUMER', JOURNAL, group, owner)
  end
  return page
end

local function create_group()
  call('XGROUP', 'CREATE', JOURNAL, group, '0', 'MKSTREAM')
end

-- A group is a promise to trim nothing that it needs, so it is created only if the replicas allow, and waits for them.
function actions.join()
  promised, after_commit = true, not unacknowledged(JOURNAL)[group] and create_group
end

function actions.leave()
  if unacknowledged(JOURNAL)[group] then
    call('XGROUP', 'DESTROY', JOURNAL, group)
  end
end

function actions.lag()
  return movements_from(unacknowledged(JOURNAL)[group] or '-')
end

function actions.range(after)
  local page = fill_page(function(last)
    return call('XRANGE', JOURNAL, '(' .. (last and last[1] or after), '+', 'COUNT', STEP)
  end)
  promised = #page > 0
  return page
end

function actions.take(_, consumer, patience)
  if not unacknowledged(JOURNAL)[group] then
    status = 'A' -- Redis has lost the group, or it was removed.
    return actions.join()
  end
  local pending = call('XPENDING', JOURNAL, group, '-', '+', PAGE_ENTRIES + STEP)
  local page = #pending > 0 and take_over(pending, consumer, tonumber(patience)) or fill_page(function()
    local streams = call('XREADGROUP', 'GROUP', group, consumer, 'COUNT', STEP, 'STREAMS', JOURNAL, '>')
    return streams and streams[1][2] or {}
  end)
  promised = #page > 0
  return page
end

function actions.acknowledge()
  call('XACK', JOURNAL, group, unpack(ARGV, rest + 2))
  trims = true
end

local cannot_write = refusal_of('HDEL', RECORDS, '')
if cannot_write then
  return cannot_write
elseif not status then
  reply[2] = actions[ARGV[rest]](unpack(ARGV, rest + 1, rest + 3))
end
