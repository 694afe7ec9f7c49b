local show, data = require "show", love.data

local function hex(bytes) return data.encode("string", "hex", bytes) end

-- Debian's LÖVE gives a wrong MD5, so that one is held to its standard in tests/cases.
for _, name in ipairs { "sha1", "sha224", "sha256", "sha384", "sha512" } do
  show(name, "#" .. hex(data.hash(name, "cartwright")))
end
show("base64", data.encode("string", "base64", "many hands make light work"),
  data.encode("string", "base64", "many hands make light work", 8))
show("decoded", data.decode("string", "base64", "\n  bWFueQ==\r\n"), data.decode("data", "hex", "0x4142"):getString())

local text = ("tile,"):rep(200)
for _, format in ipairs { "lz4", "zlib", "gzip", "deflate" } do
  local packed = data.compress("data", format, text)
  show(format, packed, packed:getFormat(), packed:getSize() < 99, data.decompress("string", packed) == text,
    data.decompress("data", format, packed:getString()):getSize(),
    (pcall(data.decompress, "string", format, "\9\0\0\0junk")))
end
show("lz4 block", data.decompress("string", "lz4", "\3\0\0\0\48abc"))
show("gzip as zlib", data.decompress("string", "zlib", data.compress("string", "gzip", "abc")))

for _, case in ipairs {
  { "<bBhHi3I4", -2, 254, -300, 60000, -70000, 4e9 }, { ">i2fd", 258, 1.5, -0.1 }, { "zs1c4x", "ab", "cde", "f" },
  { "!4bi4bXi8h", 1, 2, 3, 4 }, { "<jl", -2 ^ 40, 9 },
} do
  local packed = data.pack("string", unpack(case))
  show("pack " .. case[1], "#" .. hex(packed), data.unpack(case[1], packed))
end
show("pack errors", (pcall(data.pack, "string", "b", 128)), (pcall(data.unpack, "i4", "abc")),
  (pcall(data.getPackedSize, "z")), data.getPackedSize("!8bd"), data.unpack("B", "abc", -1))

local bytes = data.newByteData("abcdefgh")
show("views", data.newByteData(bytes, 2, 3):getString(),
  data.newDataView(data.newDataView(bytes, 1, 6), 2, 2):getString(),
  data.newByteData(2):clone():getString(), bytes:typeOf("Data"), (pcall(data.newDataView, bytes, 6, 3)))
show("lenient", data.decode("string", "base64", "bW!Fu\0eQ"), "#" .. hex(data.decode("string", "hex", "0X414")),
  data.unpack("i2", data.pack("string", "i2", -7.9)))
show("in place", data.unpack("c2", data.newDataView(bytes, 3, 4), 2))

local old = love.math.compress(text)
show("in love.math", old:getFormat(), love.math.decompress(old) == text,
  love.math.decompress(love.math.compress(bytes, "gzip", 9):getString(), "gzip"))
