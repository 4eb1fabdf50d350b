-- Every script is head.lua, books.lua, upkeep.lua and commit.lua, followed by one file that ends in `return run(...)`.
-- This file reads the call and the inventory's head, and turns away a call that must not run.
--
-- KEYS   stock, records, holds, journal
-- ARGV   the call (unpacked below, then the caller's marks); '' and the SKUs to read; the caller's fence and the
--        records to read; from `rest` on, the last file's own arguments
-- Reply  a receipt (see `receipt`), then the last file's answers
--
-- Redis has no rollback, so changes are kept in Lua until commit.lua writes them. A call builds every function that
-- it passes, so rare work nests its helpers.

local STOCK, RECORDS, HOLDS, JOURNAL = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local call, encode, decode, sub = redis.call, struct.pack, struct.unpack, string.sub
local VERSION, HEAD, NEVER = 1, '>BBBBBc16dddddddddd', math.huge

local not_after, generation, retention, min_replicas, waiting, sku_count, record_count, marks_at =
  decode('>dddbBHH', ARGV[1])
local first_record = 3 + sku_count
local rest = first_record + 1 + record_count

local clock = call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local now = (micros - micros % 1000) / 1000

local stored = call('HMGET', STOCK, unpack(ARGV, 2, first_record - 1))
local head = stored[1]
  or encode(HEAD, VERSION, 0, 0, 1, 0, '0000000000000000', 0, 0, 0, 0, 0, -NEVER, NEVER, NEVER, NEVER, 0) .. '0'
if head:byte() ~= VERSION then
  return {encode('>c1dddB', 'V', now, 0, 0, head:byte())}
end
local _, paused, deleted, epoch_over, replicas, primary, epoch, sequence, movements, forgiven, halted,
  opens, closes, next_expiry, next_prune, counted = decode(HEAD, head)
local pruned_to = sub(head, 102)

-- What this call has done so far.
local dirty = false -- there is something to write
local advanced = false -- it would be a loss if that were undone
local promised = false -- the answer may be given only once the replicas have all that it rests on

local function replicas_needed()
  return min_replicas >= 0 and min_replicas or (replicas > 0 and 1 or 0)
end

-- '+' answered; 'P' answered, if WAIT succeeds. With any other status the caller's request has not run:
-- 'A' send it again; 'W' again, with WAIT; 'N' too few replicas; 'H' halted; 'D' deleted; 'V' another layout.
local function receipt(status)
  return encode('>c1dddB', status, now, epoch, sequence, replicas_needed())
end

if now >= not_after then
  return {receipt('A')}
end

-- A mark is an epoch and the highest sequence number that the caller has had acknowledged in it.
for at = marks_at, #ARGV[1], 16 do
  local seen_epoch, seen_sequence = decode('>dd', ARGV[1], at)
  local reached = sequence
  if seen_epoch ~= epoch then
    local ended = call('HGET', RECORDS, encode('>c1d', 'e', seen_epoch))
    reached = ended and decode('>d', ended) or 0
  end
  if reached < seen_sequence and seen_epoch >= forgiven and halted ~= 1 then
    halted, epoch_over, deleted, dirty, advanced = 1, 1, 0, true, true
  end
end
