--- Every kind of enemy. The other files of this folder fill it.
return {}
