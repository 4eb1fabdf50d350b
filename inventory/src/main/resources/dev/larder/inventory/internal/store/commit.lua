-- Runs a call from admission to reply, and makes the books' writes.

-- Returns how many replicas are attached, and remembers having had some. Another replication id means a restart or a
-- promotion, either of which may have undone writes, so it ends the epoch. A promotion also uses a replica up.
local function inspect_server()
  local info = call('INFO', 'replication')
  local _, id_follows = info:find('master_replid:', 1, true)
  local id = sub(info, id_follows + 1, id_follows + #primary)
  if id ~= primary then
    -- A restart from a snapshot can leave a second offset too, but then the backlog starts there.
    local second = info:match('second_repl_offset:(%d+)')
    if second and second ~= info:match('repl_backlog_first_byte_offset:(%d+)') then
      replicas = math.max(replicas - 1, 0)
    end
    primary, epoch_over = id, 1
  end
  local online, at = 0, info:find('state=online', 1, true)
  while at do
    online, at = online + 1, info:find('state=online', at + 1, true)
  end
  replicas, counted = online > 0 and math.min(online, 255) or replicas, now
  return online
end

-- Makes a write that may be the script's first, and returns Redis's refusal (out of memory, read-only) as a plain
-- error. Redis checks these only until one write has passed, so after this one none is refused.
local function refusal_of(...)
  local result = redis.pcall(...)
  if type(result) == 'table' and result.err then
    return {err = result.err:match('%-(%u%u%u+ .*)') or result.err}
  end
end

local function write_books()
  if new_holds or ended_holds then
    call('ZCARD', HOLDS) -- fails now, not halfway, if the key has another type
  end
  -- A deletion passes on a full server, which lets upkeep and reads carry on there.
  local refusal = not (promised and advanced) and refusal_of('HDEL', RECORDS, '')
  if not refusal and journal_size > 1 then
    journal[1] = encode(ENTRY, epoch, movements_before, now, keep_until)
    next_prune = next_prune == NEVER and keep_until or next_prune
    refusal = refusal_of('XADD', JOURNAL, '*', 'e', table.concat(journal))
  end
  if refusal then
    return refusal
  end

  local fields, size = {'', encode(HEAD, VERSION, paused, deleted, epoch_over, replicas, primary, epoch, sequence,
    movements, forgiven, halted, opens, closes, next_expiry, next_prune, counted) .. pruned_to, false, false}, 2
  for sku, item in pairs(items) do
    if item and item.changed then
      fields[size + 1], fields[size + 2], size = sku, encode_item(item), size + 2
    end
  end
  refusal = refusal_of('HSET', STOCK, unpack(fields, 1, size))
  if refusal then
    return refusal
  end

  local gone
  size = 0
  for i = 1, changed_count do
    local id = changed_records[i]
    local record = records[id]
    if record then
      fields[size + 1], fields[size + 2], size = id, record, size + 2
    else
      gone = gone or {}
      gone[#gone + 1] = id
    end
  end
  if size > 0 then
    call('HSET', RECORDS, unpack(fields, 1, size))
  end
  if gone then
    call('HDEL', RECORDS, unpack(gone))
  end
  if new_holds then
    call('ZADD', HOLDS, unpack(new_holds))
  end
  if ended_holds and #ended_holds > 0 then
    call('ZREM', HOLDS, unpack(ended_holds))
  end
end

-- Returns the reply to give if the call's changes cannot be made.
local function commit()
  -- INFO is slow, so a primary that has had no replica is asked once a millisecond.
  if counted ~= now or replicas_needed() > 0 then
    local online = inspect_server()
    local needed = promised and replicas_needed() or 0
    if online < needed or waiting < needed then
      return {receipt(online < needed and 'N' or 'W')}
    end
    -- WAIT covers only its own connection's writes, so even a replayed answer needs one.
    dirty = dirty or needed > 0
  end
  if advanced then
    if epoch_over == 1 then
      put_record(encode('>c1d', 'e', epoch), encode('>d', sequence))
      epoch, epoch_over = math.max(micros, epoch + 1, forgiven), 0
    end
    sequence = sequence + 1
  end
  return dirty and write_books()
end

-- A client raises its generation when it loses track of an attempt. Once that is stored, the attempt cannot run.
local function passes_fence()
  local id = ARGV[first_record]
  local _, highest = 'F', 0
  if records[id] then
    _, highest = decode(RECORD, records[id])
  end
  if generation > highest and deleted == 0 then
    put_record(id, encode(RECORD, 'F', generation, keep_until))
    append('-', id, '')
  end
  return generation >= highest
end

-- `act` adds its answers to the reply that it is given, or returns the status of a refusal.
-- `runs` is 'always', 'unless deleted' or 'unless halted' (or deleted).
local function run(runs, act)
  if not passes_fence() then
    return {receipt('A')}
  elseif deleted == 1 and runs ~= 'always' then
    return {receipt('D')}
  end
  -- Audits rely on nothing being pruned during a pause, and reconciling on nothing changing during a halt.
  local was_pruned_to = pruned_to
  if halted == 0 then
    if next_expiry <= now then
      expire_holds()
    end
    if next_prune <= now and paused == 0 and work < UPKEEP_LINES then
      prune_records()
    end
  end
  work = 0

  local reply = {'', nil}
  local status = halted ~= 0 and runs == 'unless halted' and 'H' or act(reply)
  local refusal = (dirty or promised) and commit()
  if refusal then
    return refusal
  end
  if pruned_to ~= was_pruned_to then
    trim_journal()
  end
  reply[1] = receipt(status or (promised and 'P' or '+'))
  return reply
end
