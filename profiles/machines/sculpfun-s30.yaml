extends: ortur-laser-master-3
description: Sculpfun S30
