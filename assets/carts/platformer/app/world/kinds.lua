--- The class that each letter of the level stands for. The files in `things/` fill it.
return {}
