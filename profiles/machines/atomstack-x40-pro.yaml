extends: ortur-laser-master-3
description: Atomstack X40 Pro
