--- Bytes: encodings, hashes, compression and packing. A `container` is "string" or "data", and says which the result is.

--- ( size_or_content offset:number? size:number? -- data:ByteData ) That many zero bytes, or a copy of a string or of part of a Data.
function love.data.newByteData() end

--- ( data:Data offset:number size:number -- view:DataView ) Part of a Data, without a copy.
function love.data.newDataView() end

--- ( container:string format:string content line_length:number? -- encoded ) Bytes as "base64" or "hex" text.
function love.data.encode() end

--- ( container:string format:string text -- decoded ) The bytes that "base64" or "hex" text stands for.
function love.data.decode() end

--- ( container:string format:string content level:number? -- compressed ) Compresses as "lz4", "zlib", "gzip" or "deflate"; all but the first take a level from 0 to 9.
function love.data.compress() end

--- ( container:string format_or_data content? -- decompressed ) Expands a CompressedData, or bytes in the given format, to at most 1 GiB.
function love.data.decompress() end

--- ( name:string content -- digest:string ) The raw digest by "md5", "sha1", "sha224", "sha256", "sha384" or "sha512".
function love.data.hash() end

--- ( container:string format:string ... -- packed ) Packs values into bytes, with the formats of Lua 5.3's `string.pack`.
function love.data.pack() end

--- ( format:string content position:number? -- ... ) The values packed there, then the position after them.
function love.data.unpack() end

--- ( format:string -- size:number ) How many bytes a format of fixed length takes.
function love.data.getPackedSize() end

--- ( -- size:number ) Its length in bytes.
function Data:getSize() end

--- ( -- bytes:string ) A copy of its bytes.
function Data:getString() end

--- ( -- pointer? ) A pointer to its bytes if the project is trusted with `ffi`, and otherwise nil.
function Data:getFFIPointer() end

--- ( -- pointer ) A pointer to its bytes. The project must be trusted with `ffi`.
function Data:getPointer() end

--- ( -- copy:ByteData ) A copy with bytes of its own.
function ByteData:clone() end

--- ( -- copy:DataView ) Another view of the same bytes.
function DataView:clone() end

--- ( -- copy:CompressedData ) A copy.
function CompressedData:clone() end

--- ( -- format:string ) How it was compressed.
function CompressedData:getFormat() end
