--- Samples in memory, and the decoders that produce them.

--- ( file_or_count rate:number? bits:number? channels:number? -- data:SoundData ) Decodes all of a file or Decoder, or makes that many samples of silence: 44,100 a second, 16 bits and stereo by default.
function love.sound.newSoundData() end

--- ( file buffer_size:number? -- decoder:Decoder ) Opens any file that [love.audio.newSource] takes, to decode piece by piece.
function love.sound.newDecoder() end

--- ( -- rate:number ) Samples a second, in each channel.
function SoundData:getSampleRate() end

--- ( -- bits:number ) 8 or 16.
function SoundData:getBitDepth() end

--- ( -- channels:number ) 1 for mono, 2 for stereo.
function SoundData:getChannelCount() end

--- ( -- seconds:number ) How long it lasts.
function SoundData:getDuration() end

--- ( -- copy:SoundData ) A copy with samples of its own.
function SoundData:clone() end

--- ( -- count:number ) The samples in each channel.
function SoundData:getSampleCount() end

--- ( index:number channel:number? -- value:number ) A sample from -1 to 1. The index counts from 0, through all channels in turn unless one is named.
function SoundData:getSample() end

--- ( index:number channel_or_value:number value:number? -- ) Sets a sample, counted as in [SoundData:getSample].
function SoundData:setSample() end

--- ( -- rate:number ) Samples a second, in each channel.
function Decoder:getSampleRate() end

--- ( -- bits:number ) 8 or 16.
function Decoder:getBitDepth() end

--- ( -- channels:number ) 1 for mono, 2 for stereo.
function Decoder:getChannelCount() end

--- ( -- seconds:number ) How long it lasts.
function Decoder:getDuration() end

--- ( -- copy:Decoder ) Another decoder of the same file, at its start.
function Decoder:clone() end

--- ( -- data:SoundData? ) The next piece, or nil at the end.
function Decoder:decode() end

--- ( seconds:number -- ) Goes to a time.
function Decoder:seek() end

--- ( -- channels:number ) 1 for mono, 2 for stereo. @deprecated Use [SoundData:getChannelCount].
function SoundData:getChannels() end

--- ( -- channels:number ) 1 for mono, 2 for stereo. @deprecated Use [Decoder:getChannelCount].
function Decoder:getChannels() end
